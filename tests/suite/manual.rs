//! The files that are generated from the command line's definition, and the README's commands.

use std::fs;
use std::path::Path;

use crate::sandbox::{Run, Sandbox};

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn man_pages_and_completions_match_the_commands() {
    let sandbox = Sandbox::new(&[]);
    sandbox.text(&["generate", "."]);
    for folder in ["man", "completions"] {
        let files = |top: &Path| {
            let entries = fs::read_dir(top.join(folder)).unwrap().map(Result::unwrap);
            let mut files: Vec<_> = entries
                .map(|file| {
                    (file.file_name(), fs::read_to_string(file.path()).unwrap().replace('\r', ""))
                })
                .collect();
            files.sort();
            files
        };
        assert!(
            files(&sandbox.root()) == files(Path::new(PROJECT)),
            "{folder}/ is out of date: run `cargo run -- generate .`"
        );
    }
}

fn help(sandbox: &Sandbox, command: &str) -> String {
    sandbox.text(&command.split_whitespace().chain(["--help"]).collect::<Vec<_>>())
}

/// Every command and subcommand that `--help` lists, and the empty one.
pub fn commands(sandbox: &Sandbox) -> Vec<String> {
    let (mut waiting, mut seen) = (vec![String::new()], Vec::new());
    while let Some(command) = waiting.pop() {
        let help = help(sandbox, &command);
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        let listed = listed.take_while(|line| !line.is_empty()).filter(|it| !it.starts_with("   "));
        let names = listed.filter_map(|line| line.split_whitespace().next());
        let names = names.filter(|name| *name != "help");
        waiting.extend(names.map(|name| format!("{command} {name}").trim().to_owned()));
        seen.push(command);
    }
    seen
}

#[test]
fn every_command_has_an_example() {
    let sandbox = Sandbox::new(&[]);
    let commands = commands(&sandbox);
    assert!(commands.contains(&"skill add".to_owned()));
    for command in commands {
        assert!(help(&sandbox, &command).contains("Example"), "{command}");
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_addresses() {
    let sandbox = Sandbox::new(&[("kb/q 1.md", ""), ("kb/qa/x.md", ""), ("user/tester/a.md", "")]);
    let script = r#"source <(viking completions bash)
        COMP_LINE=$1 COMP_POINT=${#1} COMP_WORDBREAKS=:; _viking; printf '%s\n' "${COMPREPLY[@]}""#;
    for (line, offered) in [
        ("viking read viking://kb/q", "//kb/q\\ 1.md\n//kb/qa/\n"),
        ("viking --root kb ls --scope=viking://qa", "//qa/\n"),
        ("viking read viking://~/", "//~/a.md\n"),
    ] {
        let run = Run::of(sandbox.command("bash", ".").args(["-c", script, "bash", line]), b"");
        assert_eq!(run.ok().stdout, offered);
    }
}

/// Runs the tour's `sh` block, and then each command of its `console` blocks in the demo.
#[cfg(unix)]
#[test]
fn the_readmes_tour_prints_what_it_shows() {
    let readme = fs::read_to_string(Path::new(PROJECT).join("README.md")).unwrap();
    let mut blocks = readme.split_once("## A tour").unwrap().1.split("```").skip(1).step_by(2);
    let sandbox = Sandbox::new(&[]).with_model().with_var("VIKING_USER", "me");
    let shell =
        |dir, line| Run::of(sandbox.command("sh", dir).args(["-ec", line]), b"").ok().stdout;
    shell(".", blocks.next().unwrap().strip_prefix("sh\n").unwrap());
    // A score's last digit can differ from one processor to the next.
    let score = regex::Regex::new(r"  [01]\.\d\d  ").unwrap();
    let steps: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(steps.len() >= 6);
    for (command, shown) in steps.iter().map(|step| step.split_once('\n').unwrap()) {
        let printed = shell("demo", command);
        assert_eq!(score.replace(printed.trim_end(), " "), score.replace(shown.trim_end(), " "));
    }
}

#[test]
fn the_readmes_search_of_the_manual_is_hybrid_and_right() {
    let readme = fs::read_to_string(Path::new(PROJECT).join("README.md")).unwrap();
    let command = readme.lines().find_map(|line| line.strip_prefix("cargo run -- ")).unwrap();
    let sandbox = Sandbox::new(&[]).with_model();
    for page in fs::read_dir(Path::new(PROJECT).join("docs"))
        .unwrap()
        .map(Result::unwrap)
        .filter(|page| page.path().is_file())
    {
        sandbox
            .write(&format!("docs/{}", page.file_name().display()), fs::read(page.path()).unwrap());
    }
    let script = format!("viking {command} --json");
    let answer = Run::of(sandbox.command("sh", ".").args(["-c", &script]), b"").ok().json();
    assert_eq!(answer["mode"], "hybrid");
    let (hit, lines) = (&answer["results"][0], &answer["results"][0]["lines"]);
    let place = format!("\ndocs/{}:{}-{}  ", hit["path"].as_str().unwrap(), lines[0], lines[1]);
    assert!(
        readme.contains(&place) && readme.contains(hit["snippet"].as_str().unwrap()),
        "{answer}"
    );
}
