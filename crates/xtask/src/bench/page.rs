//! The rows that need a browser. The scripts in www/bench take the samples.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::input::{Input, PROCESSOR};
use super::native::output;
use super::samples::{median, percentile};
use super::table::{Bar, Table};
use crate::{browser, node, shell};

/// For so many lines, in milliseconds.
const KEY_BARS: [(&str, f64); 2] = [("2,000", 16.0), ("100,000", 50.0)];

pub fn wasm(runs: u16, table: &mut Table) -> Result<()> {
    let samples = Samples::take("wasm", runs)?;
    let (ours, theirs) = (samples.of("wasm")?, median(samples.of("llvm-mc")?));
    let detail = format!("{:.1} ms and {theirs:.1} ms; the first call takes {:.0} ms", median(ours), ours[0]);
    table.add(
        "Assembly in Chromium, speed over llvm-mc",
        theirs / median(ours),
        "x",
        Bar::AtLeast(5.0),
        &detail,
    );
    Ok(())
}

pub fn keys(table: &mut Table) -> Result<()> {
    let samples = Samples::take("keys", 3)?;
    for (lines, most) in KEY_BARS {
        let (painted, paced) = (samples.of(lines)?, samples.of(&format!("{lines} at 60 Hz"))?);
        let detail = format!("{}; at 60 Hz, {:.1} ms", spread(painted, "keys"), percentile(paced, 0.95));
        let work = format!("Keystroke to painted columns, {lines} lines, 95th percentile");
        table.add(&work, percentile(painted, 0.95), " ms", Bar::AtMost(most), &detail);
    }
    Ok(())
}

pub fn forms(table: &mut Table) -> Result<()> {
    let listing = output("txt");
    shell::run(Input::once()?.llvm_objdump().stdout(fs::File::create(&listing)?))?;
    let samples = Samples::take_with("forms", 10, &[("BENCH_LISTING", &listing)])?;
    for form in ["bare instructions", "hex", "a listing"] {
        for (lines, most) in KEY_BARS {
            let name = format!("{lines} lines of {form}");
            let (work, times) =
                (format!("Keystroke to painted columns, {name}, 95th percentile"), samples.of(&name)?);
            table.add(&work, percentile(times, 0.95), " ms", Bar::AtMost(most), &spread(times, "keys"));
        }
    }
    Ok(())
}

pub fn tenfold(runs: u16, table: &mut Table) -> Result<()> {
    let samples = Samples::take_with("scale", runs, &[("BENCH_TENFOLD", &Input::tenfold()?.source)])?;
    for (what, unit) in [("time", "ms"), ("memory", "MB")] {
        let of = |size: &str| samples.of(&format!("{what} {size}")).map(median);
        let (large, small) = (of("tenfold")?, of("once")?);
        let work = format!("Assembly in Chromium, {what} for ten times the input");
        table.add(
            &work,
            large / small,
            "x",
            Bar::AtMost(12.0),
            &format!("{large:.1} {unit} and {small:.1} {unit}"),
        );
    }
    Ok(())
}

pub fn paste(table: &mut Table) -> Result<()> {
    let samples = Samples::take("paste", 5)?;
    for (work, name, most) in
        [("Paste to painted rows", "rows", 1000.0), ("Longest task on the main thread", "task", 200.0)]
    {
        let times = samples.of(name)?;
        table.add(work, median(times), " ms", Bar::AtMost(most), &spread(times, "pastes"));
    }
    let (frames, bare) = (samples.of("frames")?, samples.of("bare")?);
    let detail = format!("{}; {} lacked rows", spread(frames, "frames"), bare.iter().sum::<f64>());
    table.add(
        "Frame while scrolling, 95th percentile",
        percentile(frames, 0.95),
        " ms",
        Bar::AtMost(17.0),
        &detail,
    );
    Ok(())
}

pub fn step(table: &mut Table) -> Result<()> {
    let samples = Samples::take("step", 1)?;
    for program in ["the Mandelbrot example", "2,000 lines with 256 registers"] {
        let (painted, paced) = (samples.of(program)?, samples.of(&format!("{program} at 60 Hz"))?);
        let detail = format!("{}; at 60 Hz, {:.1} ms", spread(painted, "steps"), percentile(paced, 0.95));
        let work = format!("Key to painted step, {program}, 95th percentile");
        table.add(&work, percentile(painted, 0.95), " ms", Bar::AtMost(16.0), &detail);
    }
    Ok(())
}

pub fn search(table: &mut Table) -> Result<()> {
    let samples = Samples::take("search", 5)?;
    let times = samples.of("queries")?;
    let detail =
        format!("{}; the index takes {:.0} ms, once", spread(times, "queries"), samples.of("first")?[0]);
    table.add("Reference search, 95th percentile", percentile(times, 0.95), " ms", Bar::AtMost(5.0), &detail);
    Ok(())
}

pub fn cold(runs: u16, table: &mut Table) -> Result<()> {
    let samples = Samples::take("cold", runs)?;
    let times = samples.of("hex")?;
    let detail = format!("{}; {:.0} kB sent", spread(times, "visits"), median(samples.of("bytes")?) / 1000.0);
    table.add(
        "Cold visit to the first hex, 10 Mbit/s and 40 ms",
        median(times),
        " ms",
        Bar::AtMost(2000.0),
        &detail,
    );
    Ok(())
}

fn spread(times: &[f64], what: &str) -> String {
    format!("{} {what}: median {:.1} ms, most {:.1} ms", times.len(), median(times), percentile(times, 1.0))
}

/// Lists of numbers, by name.
struct Samples(HashMap<String, Vec<f64>>);

impl Samples {
    fn take(script: &str, runs: u16) -> Result<Samples> {
        Samples::take_with(script, runs, &[])
    }

    /// `files` are further settings.
    fn take_with(script: &str, runs: u16, files: &[(&str, &Path)]) -> Result<Samples> {
        let (input, file) = (Input::once()?, output("samples"));
        let llvm_mc = input.llvm_mc(&output("o"));
        let words = [llvm_mc.get_program()].into_iter().chain(llvm_mc.get_args()).collect::<Vec<_>>();
        fs::write(&file, "")?;
        shell::run(
            node::tool("playwright")
                .args(["test", "--config", "www/bench/config.ts", &format!("{script}.bench")])
                .envs(browser::find_or_install()?.map(|path| (browser::SETTING, path)))
                .envs(files.iter().copied())
                .env("BENCH_SOURCE", &input.source)
                .env("BENCH_CODE", &input.code)
                .env("BENCH_PROCESSOR", PROCESSOR)
                .env("BENCH_LLVM_MC", words.join("\n".as_ref()))
                .env("BENCH_RUNS", runs.to_string())
                .env("BENCH_SAMPLES", &file),
        )?;
        Samples::read(&file)
    }

    /// Each line has a name, a tab and a number.
    fn read(file: &Path) -> Result<Samples> {
        let mut samples = HashMap::<String, Vec<f64>>::new();
        for line in fs::read_to_string(file)?.lines() {
            let (name, number) = line.split_once('\t').with_context(|| format!("`{line}` is no sample"))?;
            samples.entry(name.to_owned()).or_default().push(number.parse()?);
        }
        Ok(Samples(samples))
    }

    fn of(&self, name: &str) -> Result<&[f64]> {
        Ok(self.0.get(name).with_context(|| format!("the browser took no samples of `{name}`"))?)
    }
}
