//! Any bytes as the metadata of a code object: as YAML, and as MessagePack.

use gfxasm_object::metadata::Node;

use crate::{Seeds, material};

pub fn check(input: &[u8]) {
    if let Ok(root) = Node::unpack(input) {
        let packed = root.pack();
        let again = Node::unpack(&packed).expect("what was written can be read");
        assert_eq!(again.pack().len(), packed.len());
        Node::exact_yaml(input);
    }
    let text = String::from_utf8_lossy(input);
    match Node::from_yaml(&text) {
        Ok(root) => drop(Node::exact_yaml(&root.pack())),
        Err(fault) => assert!(!fault.message.is_empty() && fault.line as usize <= text.len(), "{fault:?}"),
    }
}

pub fn seeds() -> Seeds {
    let texts = material::metadata();
    let packed = texts.iter().map(|text| Node::from_yaml(text).expect("the fixture is valid").pack());
    packed.chain(texts.iter().map(|text| text.clone().into_bytes())).collect()
}
