//! Says how much of each Grafana export in a folder Lookout can show.

use std::{
    env, fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use lookout_dashboard::{MAX_BYTES, Report, Source, SourceKind, Support};
use lookout_grafana::Import;

const USAGE: &str = "Usage: ./dev grafana FOLDER

Prints, for each .json file in the folder, the panels that are fully, partly and not supported.
FOLDER may also be one file. The status is 1 if a file is refused.";

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let outcome = match arguments.as_slice() {
        [help] if help == "--help" || help == "-h" => {
            writeln!(io::stdout(), "{USAGE}").map(|()| true)
        }
        [folder] => exports(folder.as_ref()).and_then(|files| report(&files, &mut io::stdout())),
        _ => Err(io::Error::other(USAGE)),
    };
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}

fn exports(folder: &Path) -> io::Result<Vec<PathBuf>> {
    if folder.is_file() {
        return Ok(vec![folder.into()]);
    }
    let fault = |cause: String| io::Error::other(format!("{}: {cause}", folder.display()));
    let entries = fs::read_dir(folder).map_err(|error| fault(error.to_string()))?;
    let is_json =
        |path: &PathBuf| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("json"));
    let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).filter(is_json).collect();
    files.sort();
    if files.is_empty() { Err(fault("there is no .json file here".into())) } else { Ok(files) }
}

fn read(file: &Path) -> Result<Import, String> {
    if fs::metadata(file).is_ok_and(|about| about.len() > MAX_BYTES as u64) {
        return Err(Import::too_large());
    }
    let bytes = fs::read(file).map_err(|error| error.to_string())?;
    let sources =
        [SourceKind::Prometheus, SourceKind::Loki].map(|kind| Source::new(kind, kind.word(), ""));
    Import::read(&String::from_utf8_lossy(&bytes), &serde_json::Value::Null, &sources)
}

/// Whether every file could be read.
fn report(files: &[PathBuf], out: &mut impl Write) -> io::Result<bool> {
    let (mut totals, mut refused, mut whole) = ([0; 3], 0, 0);
    // A file's texts must not be able to steer a terminal.
    let mut line = |text: String| writeln!(out, "{}", text.replace(char::is_control, " "));
    for file in files {
        let name = file.file_name().unwrap_or_default().display();
        match read(file) {
            Ok(Import { report, dashboard }) => {
                let counts = report.counts();
                totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
                let question = match report.unassigned.len() {
                    0 => String::new(),
                    count => format!("; it asks for the source of each of {count} data sources"),
                };
                let mut targets = dashboard.contents().flat_map(|content| &content.targets);
                let uses_loki = targets.any(|target| target.source.kind == SourceKind::Loki);
                let need = if uses_loki { "; it needs a source of type loki" } else { "" };
                line(format!("{name}: {}{need}{question}", Support::tally(counts)))?;
                whole += usize::from(details(&report).is_empty());
                details(&report).into_iter().try_for_each(&mut line)?;
            }
            Err(cause) => {
                refused += 1;
                line(format!("{name}: refused: {cause}"))?;
            }
        }
    }
    line(format!(
        "In all: {}; {refused} of {} files refused; {whole} lose nothing",
        Support::tally(totals),
        files.len()
    ))?;
    Ok(refused == 0)
}

fn details(report: &Report) -> Vec<String> {
    let mut lines: Vec<_> =
        report.notes.iter().map(|note| format!("  dashboard: {note}")).collect();
    for verdict in report.shortfalls() {
        let (panel, support) = (&verdict.panel, verdict.support.words());
        lines.push(format!("  panel {} \"{}\": {support}", panel.id, panel.title));
        lines.extend(verdict.findings.iter().map(|finding| format!("    {finding}")));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_what_falls_short_and_goes_on_after_a_refusal() {
        let folder = env::temp_dir().join(format!("lookout-report-{}", std::process::id()));
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("a.json"), "{}").unwrap();
        let panels =
            r#"[{"id": 1, "type": "text"}, {"id": 2, "type": "geomap", "title": "\u001bMap"}]"#;
        fs::write(folder.join("b.JSON"), format!("\u{feff}{{\"panels\": {panels}}}\r\n")).unwrap();
        let mut out = Vec::new();
        let is_clean = report(&exports(&folder).unwrap(), &mut out).unwrap();
        fs::remove_dir_all(&folder).unwrap();
        assert!(!is_clean);
        assert_eq!(
            String::from_utf8(out).unwrap().lines().collect::<Vec<_>>(),
            [
                "a.json: refused: this is not a dashboard: it has no panels, rows or elements",
                "b.JSON: 1 of 2 panels fully supported, 0 partly, 1 not",
                "  panel 2 \" Map\": not supported",
                "    The panel type \"geomap\" is not supported.",
                "In all: 1 of 2 panels fully supported, 0 partly, 1 not; 1 of 2 files refused; 0 lose nothing",
            ]
        );
    }
}
