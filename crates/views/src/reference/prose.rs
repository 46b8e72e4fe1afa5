//! Running text in the reference: words, code, and links within the site.

use serde::Serialize;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Prose(pub Vec<Inline>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Inline {
    Text {
        text: String,
    },
    Code {
        text: String,
    },
    Link {
        label: Prose,
        /// What follows `#/`.
        route: String,
    },
}

/// Reads `` `code` `` and `[links](#/route)`, as the pages and the descriptions write them. A user's
/// text must never come this way.
impl From<&str> for Prose {
    fn from(mut markup: &str) -> Prose {
        let mut inlines = Vec::new();
        while let Some((before, after)) = markup.split_once("](#/")
            && let Some((text, label)) = before.rsplit_once('[')
            && let Some((route, rest)) = after.split_once(')')
        {
            inlines.extend(text_and_code(text));
            inlines.push(Inline::Link { label: label.into(), route: route.to_owned() });
            markup = rest;
        }
        inlines.extend(text_and_code(markup));
        Prose(inlines)
    }
}

fn text_and_code(markup: &str) -> impl Iterator<Item = Inline> {
    markup.split('`').enumerate().filter(|(_, text)| !text.is_empty()).map(|(index, text)| {
        let text = text.to_owned();
        if index % 2 == 0 { Inline::Text { text } } else { Inline::Code { text } }
    })
}

impl Prose {
    /// The words alone.
    pub fn plain(&self) -> String {
        self.with_code_in("")
    }

    /// A link leads within the site, whose address is not known here, so only its label stays.
    pub fn markdown(&self) -> String {
        self.with_code_in("`")
    }

    fn with_code_in(&self, quote: &str) -> String {
        let write = |inline: &Inline| match inline {
            Inline::Text { text } => text.clone(),
            Inline::Code { text } => format!("{quote}{text}{quote}"),
            Inline::Link { label, .. } => label.with_code_in(quote),
        };
        self.0.iter().map(write).collect()
    }
}

#[test]
fn brackets_in_code_are_no_link() {
    let prose = Prose::from("`v[0:1]` or [`vcc`](#/reference/operands/vcc).");
    let code = |text: &str| Inline::Code { text: text.into() };
    let text = |text: &str| Inline::Text { text: text.into() };
    let link = Inline::Link { label: Prose(vec![code("vcc")]), route: "reference/operands/vcc".into() };
    assert_eq!(prose.0, [code("v[0:1]"), text(" or "), link, text(".")]);
    assert_eq!([prose.plain(), prose.markdown()], ["v[0:1] or vcc.", "`v[0:1]` or `vcc`."]);
}
