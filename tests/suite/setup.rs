//! `setup` for coding agents.

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

const LOCAL: &str = ".claude/settings.local.json";
const FILES: [(&str, &str); 5] = [
    ("claude", LOCAL),
    ("codex", ".codex/hooks.json"),
    ("opencode", "opencode.json"),
    ("cursor", ".cursor/mcp.json"),
    ("zed", ".zed/settings.json"),
];

fn settings(sandbox: &Sandbox, file: &str) -> Value {
    serde_json::from_str(&sandbox.read(file)).unwrap()
}

#[test]
fn twice_changes_nothing_and_removal_restores_every_byte() {
    let own = "\u{feff}{\r\n\t\"zebra\": 1.50,\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\t\t\t{ \"hooks\": \
        [{ \"command\": \"viking hook && say done\" }] }\r\n\t\t]\r\n\t}\r\n}\r\n";
    for (tool, file) in FILES {
        for existing in [&[][..], &[(file, own)]] {
            let sandbox = Sandbox::new(existing).with_git();
            let before = sandbox.files();
            assert!(sandbox.text(&["setup", tool, "--print"]).contains("name: viking"));
            assert_eq!(sandbox.files(), before);

            assert!(sandbox.text(&["setup", tool]).contains("recorded"));
            let after = sandbox.files();
            assert_eq!(after.len(), 2, "{tool}: the settings and the skill");
            assert_ne!(after.get(file), before.get(file));
            sandbox.text(&["setup", tool]);
            assert_eq!(sandbox.files(), after, "{tool}");

            sandbox.text(&["setup", tool, "--remove"]);
            let text = |files: std::collections::BTreeMap<String, Vec<u8>>| {
                files.into_values().map(|it| String::from_utf8(it).unwrap()).collect::<Vec<_>>()
            };
            assert_eq!(text(sandbox.files()), text(before), "{tool}");
        }
    }
}

#[test]
fn each_client_gets_the_entry_that_it_documents() {
    let sandbox = Sandbox::new(&[]).with_git();
    FILES.iter().for_each(|(tool, _)| _ = sandbox.text(&["setup", tool]));
    for (_, file) in &FILES[..2] {
        for event in ["SessionStart", "UserPromptSubmit", "Stop", "PreCompact", "SessionEnd"] {
            let hook = &settings(&sandbox, file)["hooks"][event][0]["hooks"][0];
            assert_eq!([&hook["type"], &hook["command"]], ["command", "viking hook"]);
        }
    }
    assert_eq!(
        settings(&sandbox, "opencode.json")["mcp"]["viking"],
        json!({ "type": "local", "command": ["viking", "mcp"] })
    );
    assert_eq!(
        settings(&sandbox, ".cursor/mcp.json")["mcpServers"]["viking"]["args"],
        json!(["mcp", "--root", "${workspaceFolder}"])
    );
    assert_eq!(
        settings(&sandbox, ".zed/settings.json")["context_servers"]["viking"],
        json!({ "command": "viking", "args": ["mcp"] })
    );
    // Codex and Zed read one skill.
    sandbox.text(&["setup", "zed", "--remove"]);
    assert!(sandbox.path(".agents/skills/viking/SKILL.md").exists());
}

#[test]
fn a_personal_setup_is_hidden_from_git_and_a_shared_one_replaces_it() {
    let sandbox = Sandbox::new(&[]).with_git();
    sandbox.text(&["setup", "claude"]);
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
    sandbox.text(&["setup", "claude", "--shared"]);
    assert!(!sandbox.path(LOCAL).exists());
    assert_eq!(
        sandbox.git(&["status", "--porcelain", "-uall"]),
        "?? .claude/settings.json\n?? .claude/skills/viking/SKILL.md\n"
    );
    assert!(!sandbox.read(".claude/settings.json").contains("--shared"));
}

#[test]
fn the_hook_finds_a_store_below_the_top() {
    let note = ("it's $docs/deploys.md", "Deploys run on Friday.\n");
    let sandbox = Sandbox::new(&[note, ("it's $docs/viking.toml", "")]).with_git();
    for (tool, file) in &FILES[..2] {
        sandbox.run_in("it's $docs", &["setup", tool]).ok();
        let hook = settings(&sandbox, file)["hooks"]["UserPromptSubmit"][0]["hooks"][0].take();
        let line = format!("{} --deadline 60000", hook["command"].as_str().unwrap());
        let event =
            json!({ "hook_event_name": "UserPromptSubmit", "prompt": "when do deploys run?" });
        let run =
            Run::of(sandbox.command("sh", ".").args(["-c", &line]), event.to_string().as_bytes());
        assert!(run.stdout.contains("Friday"), "{run:?}");
        sandbox.run_in("it's $docs", &["setup", tool, "--remove"]).ok();
        assert!(!sandbox.path(file).exists());
    }
}

#[test]
fn comments_stay_and_a_broken_file_is_left_alone() {
    let commented = "// Mine.\n{\n  \"theme\": \"dark\", // Too.\n}\n";
    let sandbox = Sandbox::new(&[(".zed/settings.json", commented)]).with_git();
    sandbox.text(&["setup", "zed"]);
    assert!(sandbox.read(".zed/settings.json").starts_with(commented.trim_end_matches("}\n")));
    for (text, why) in
        [("{\n\"a\": 1\n\"b\"}", "line"), ("[]", "not a JSON object"), ("{\"hooks\": 3}", "hooks")]
    {
        sandbox.write(LOCAL, text);
        let before = sandbox.files();
        let error = sandbox.error(&["setup", "claude"]);
        assert!(error["message"].as_str().unwrap().contains(why), "{error}");
        assert_eq!(sandbox.files(), before);
    }
}

#[cfg(unix)]
#[test]
fn a_link_cannot_lead_a_write_out_of_the_project() {
    let sandbox = Sandbox::new(&[]).with_git();
    std::os::unix::fs::symlink(sandbox.home(), sandbox.path(".cursor")).unwrap();
    assert_eq!(sandbox.error(&["setup", "cursor"])["code"], "outside_store");
}

/// The files that `setup` rewrites, each with the command for it and a person's own text.
#[cfg(unix)]
const REWRITTEN: [(&str, &str, &str); 3] = [
    ("claude", LOCAL, "{\n  \"own\": 1\n}\n"),
    ("claude", ".git/info/exclude", "own\n"),
    ("git", ".git/hooks/pre-commit", "#!/bin/sh\necho own\n"),
];

#[cfg(unix)]
fn with_own_file(file: &str, text: &str) -> Sandbox {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new(&[]).with_git();
    sandbox.write(file, text);
    std::fs::set_permissions(sandbox.path(file), PermissionsExt::from_mode(0o750)).unwrap();
    sandbox
}

#[cfg(unix)]
#[test]
fn a_rewrite_keeps_owner_mode_attributes_and_links() {
    use std::os::unix::fs::MetadataExt;
    for ((tool, file, own), is_linked) in
        REWRITTEN.into_iter().flat_map(|it| [(it, false), (it, true)])
    {
        let sandbox = with_own_file(file, own);
        let path = sandbox.path(file);
        xattr::set(&path, "user.colour", b"green").unwrap();
        if path.metadata().unwrap().uid() == 0 {
            std::os::unix::fs::chown(&path, Some(4242), Some(4243)).unwrap();
        }
        if is_linked {
            std::fs::hard_link(&path, sandbox.path("../other name")).unwrap();
        }
        let about = || {
            let (file, colour) =
                (path.metadata().unwrap(), xattr::get(&path, "user.colour").unwrap());
            (file.uid(), file.gid(), file.mode(), file.nlink(), colour)
        };
        let before = about();
        sandbox.text(&["setup", tool]);
        assert!(sandbox.read(file).contains("viking") && sandbox.read(file).contains("own"));
        assert_eq!(about(), before, "{file}");
        sandbox.text(&["setup", tool, "--remove"]);
        assert_eq!((sandbox.read(file).as_str(), about()), (own, before), "{file}");
    }
}

#[cfg(unix)]
#[test]
fn removal_leaves_no_link_dangling() {
    let sandbox = Sandbox::new(&[("team/mcp.json", "{}"), (".cursor/rules", "")]).with_git();
    std::os::unix::fs::symlink("../team/mcp.json", sandbox.path(".cursor/mcp.json")).unwrap();
    sandbox.text(&["setup", "cursor"]);
    assert!(sandbox.read("team/mcp.json").contains("viking"));
    sandbox.text(&["setup", "cursor", "--remove"]);
    assert_eq!(sandbox.read(".cursor/mcp.json"), "{}\n");

    sandbox.write(".claude/own", "");
    std::fs::create_dir(sandbox.path("skills")).unwrap();
    std::os::unix::fs::symlink("../skills", sandbox.path(".claude/skills")).unwrap();
    sandbox.text(&["setup", "claude"]);
    sandbox.text(&["setup", "claude", "--remove"]);
    assert_eq!(sandbox.path(".claude/skills").read_dir().unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_save_made_meanwhile_is_not_overwritten() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;
    let save_at = |sandbox: &Sandbox, point: &str, args: &[&str], file: &str| {
        let mut command = sandbox.command("viking", ".");
        command.args(args).env("VIKING_FAULT", format!("hold 1 {point}"));
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut said = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(said.any(|line| line == "held"));
        sandbox.write(file, "Saved.");
        assert_eq!(child.wait().unwrap().code(), Some(2), "{file} at {point}");
        assert!(said.any(|line| line.contains("changed it meanwhile")));
        assert_eq!(sandbox.read(file), "Saved.");
    };
    for (tool, file, own) in [REWRITTEN[0], REWRITTEN[2]] {
        save_at(&Sandbox::new(&[]).with_git(), "config", &["setup", tool], file);
        for point in ["config", "swap"] {
            save_at(&with_own_file(file, own), point, &["setup", tool], file);
            let no_exchange = with_own_file(file, own).with_var("VIKING_FAULT_NO_EXCHANGE", "1");
            save_at(&no_exchange, point, &["setup", tool], file);
            let installed = Sandbox::new(&[]).with_git();
            installed.text(&["setup", tool]);
            save_at(&installed, point, &["setup", tool, "--remove"], file);
        }
    }
}
