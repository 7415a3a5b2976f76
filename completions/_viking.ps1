
using namespace System.Management.Automation
using namespace System.Management.Automation.Language

Register-ArgumentCompleter -Native -CommandName 'viking' -ScriptBlock {
    param($wordToComplete, $commandAst, $cursorPosition)
    if ($wordToComplete -like '*viking://*') {
        $typed = $commandAst.CommandElements | Select-Object -Skip 1 |
            Where-Object { $_.Extent.EndOffset -lt $cursorPosition } |
            ForEach-Object { $_.Extent.Text.Trim('''"') }
        return viking complete '--' @($typed) $wordToComplete.Trim('''"') 2>$null | ForEach-Object {
            $quoted = "'" + [CodeGeneration]::EscapeSingleQuotedStringContent($_) + "'"
            $text = if ($_ -match '^[\w:/.~-]+$') { $_ } else { $quoted }
            [CompletionResult]::new($text, $_, [CompletionResultType]::ParameterValue, $_)
        }
    }

    $commandElements = $commandAst.CommandElements
    $command = @(
        'viking'
        for ($i = 1; $i -lt $commandElements.Count; $i++) {
            $element = $commandElements[$i]
            if ($element -isnot [StringConstantExpressionAst] -or
                $element.StringConstantType -ne [StringConstantType]::BareWord -or
                $element.Value.StartsWith('-') -or
                $element.Value -eq $wordToComplete) {
                break
        }
        $element.Value
    }) -join ';'

    $completions = @(switch ($command) {
        'viking' {
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('-V', '-V ', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('--version', '--version', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('ls', 'ls', [CompletionResultType]::ParameterValue, 'List a folder, with each entry''s abstract and size in tokens')
            [CompletionResult]::new('tree', 'tree', [CompletionResultType]::ParameterValue, 'List a folder and the folders in it, with abstracts')
            [CompletionResult]::new('find', 'find', [CompletionResultType]::ParameterValue, 'Find files and folders by name')
            [CompletionResult]::new('grep', 'grep', [CompletionResultType]::ParameterValue, 'Print the lines that hold some text')
            [CompletionResult]::new('read', 'read', [CompletionResultType]::ParameterValue, 'Print files: whole, by lines, by section or at another layer')
            [CompletionResult]::new('abstract', 'abstract', [CompletionResultType]::ParameterValue, 'Print the abstract (L0) of files or folders: at most 100 tokens each')
            [CompletionResult]::new('overview', 'overview', [CompletionResultType]::ParameterValue, 'Print the overview (L1) of files or folders: at most 2,000 tokens each')
            [CompletionResult]::new('links', 'links', [CompletionResultType]::ParameterValue, 'Show what a note or folder links to and what links to it, with the reason for each link')
            [CompletionResult]::new('write', 'write', [CompletionResultType]::ParameterValue, 'Write a file, or a file''s or folder''s abstract or overview, from standard input')
            [CompletionResult]::new('new', 'new', [CompletionResultType]::ParameterValue, 'Start a note from the template of its type')
            [CompletionResult]::new('mv', 'mv', [CompletionResultType]::ParameterValue, 'Move or rename files and folders, and rewrite the links to and from them')
            [CompletionResult]::new('rm', 'rm', [CompletionResultType]::ParameterValue, 'Remove files or folders, and name the links that this breaks')
            [CompletionResult]::new('link', 'link', [CompletionResultType]::ParameterValue, 'Record how one note or folder relates to another')
            [CompletionResult]::new('unlink', 'unlink', [CompletionResultType]::ParameterValue, 'Remove the relations from one note or folder to another')
            [CompletionResult]::new('add', 'add', [CompletionResultType]::ParameterValue, 'Bring a file, folder, archive, URL or git repository into the store')
            [CompletionResult]::new('import', 'import', [CompletionResultType]::ParameterValue, 'Merge an export, or an OpenViking .ovpack, into the store')
            [CompletionResult]::new('export', 'export', [CompletionResultType]::ParameterValue, 'Write the store, or parts of it, to a tar archive')
            [CompletionResult]::new('search', 'search', [CompletionResultType]::ParameterValue, 'Find the files that answer a question, by keyword and meaning')
            [CompletionResult]::new('context', 'context', [CompletionResultType]::ParameterValue, 'Print the best evidence for a question as one block for a prompt, within a budget')
            [CompletionResult]::new('eval', 'eval', [CompletionResultType]::ParameterValue, 'Measure how well the store answers questions whose answers you know')
            [CompletionResult]::new('commit-session', 'commit-session', [CompletionResultType]::ParameterValue, 'Archive a conversation, and remember what lasts of it')
            [CompletionResult]::new('session', 'session', [CompletionResultType]::ParameterValue, 'Build a conversation a turn at a time, and look at those there are')
            [CompletionResult]::new('remember', 'remember', [CompletionResultType]::ParameterValue, 'Store one memory')
            [CompletionResult]::new('recall', 'recall', [CompletionResultType]::ParameterValue, 'List memories: the most trusted first, or with --term the most relevant, important and recent')
            [CompletionResult]::new('reflect', 'reflect', [CompletionResultType]::ParameterValue, 'Have a language model distil conversations into memories, and tidy those')
            [CompletionResult]::new('forget', 'forget', [CompletionResultType]::ParameterValue, 'Remove a memory with its history, and say where its words still stand')
            [CompletionResult]::new('memory', 'memory', [CompletionResultType]::ParameterValue, 'Review candidate memories and conflicts, and share personal ones')
            [CompletionResult]::new('skill', 'skill', [CompletionResultType]::ParameterValue, 'Add, list, show and remove agent skills: folders with a SKILL.md')
            [CompletionResult]::new('init', 'init', [CompletionResultType]::ParameterValue, 'Mark a folder as a store')
            [CompletionResult]::new('index', 'index', [CompletionResultType]::ParameterValue, 'Index the store and embed it, downloading the model if need be')
            [CompletionResult]::new('summarize', 'summarize', [CompletionResultType]::ParameterValue, 'Write each folder''s .abstract.md and .overview.md')
            [CompletionResult]::new('status', 'status', [CompletionResultType]::ParameterValue, 'Show the store''s root, its size, and how much of it is embedded')
            [CompletionResult]::new('doctor', 'doctor', [CompletionResultType]::ParameterValue, 'Check for broken links, secrets, stale summaries and malformed notes')
            [CompletionResult]::new('watch', 'watch', [CompletionResultType]::ParameterValue, 'Keep the index, vectors and sidecars current, and print each change')
            [CompletionResult]::new('setup', 'setup', [CompletionResultType]::ParameterValue, 'Connect viking to a coding agent, or to git')
            [CompletionResult]::new('hook', 'hook', [CompletionResultType]::ParameterValue, 'Handle one hook event of Claude Code or Codex, read from standard input')
            [CompletionResult]::new('mcp', 'mcp', [CompletionResultType]::ParameterValue, 'Serve the store to agents over the Model Context Protocol')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print a shell''s completion script')
            [CompletionResult]::new('complete', 'complete', [CompletionResultType]::ParameterValue, 'Print the addresses that the last word of a command line may become')
            [CompletionResult]::new('generate', 'generate', [CompletionResultType]::ParameterValue, 'Write man/ and completions/ into a folder, for packaging')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'viking;ls' {
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The most entries to print')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'The most entries to print')
            [CompletionResult]::new('--fields', '--fields', [CompletionResultType]::ParameterName, 'Print only these fields of each result: tab-separated, or in the JSON')
            [CompletionResult]::new('-u', '-u', [CompletionResultType]::ParameterName, 'Only this folder or file; may be repeated')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'Only this folder or file; may be repeated')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Not this folder or file; may be repeated')
            [CompletionResult]::new('--type', '--type', [CompletionResultType]::ParameterName, 'Only files of this type. For a frontmatter type, use --where type=NAME')
            [CompletionResult]::new('--tag', '--tag', [CompletionResultType]::ParameterName, 'Only notes with this tag; may be repeated')
            [CompletionResult]::new('--where', '--where', [CompletionResultType]::ParameterName, 'Only notes whose frontmatter has KEY=VALUE, or KEY!=VALUE; may be repeated')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Only notes dated then or later: a date, a month, a year, or a time ago such as 7d')
            [CompletionResult]::new('--until', '--until', [CompletionResultType]::ParameterName, 'Only notes dated then or earlier')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;tree' {
            [CompletionResult]::new('-L', '-L ', [CompletionResultType]::ParameterName, 'How many levels to go down')
            [CompletionResult]::new('--depth', '--depth', [CompletionResultType]::ParameterName, 'How many levels to go down')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The most entries to print')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'The most entries to print')
            [CompletionResult]::new('--fields', '--fields', [CompletionResultType]::ParameterName, 'Print only these fields of each result: tab-separated, or in the JSON')
            [CompletionResult]::new('-u', '-u', [CompletionResultType]::ParameterName, 'Only this folder or file; may be repeated')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'Only this folder or file; may be repeated')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Not this folder or file; may be repeated')
            [CompletionResult]::new('--type', '--type', [CompletionResultType]::ParameterName, 'Only files of this type. For a frontmatter type, use --where type=NAME')
            [CompletionResult]::new('--tag', '--tag', [CompletionResultType]::ParameterName, 'Only notes with this tag; may be repeated')
            [CompletionResult]::new('--where', '--where', [CompletionResultType]::ParameterName, 'Only notes whose frontmatter has KEY=VALUE, or KEY!=VALUE; may be repeated')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Only notes dated then or later: a date, a month, a year, or a time ago such as 7d')
            [CompletionResult]::new('--until', '--until', [CompletionResultType]::ParameterName, 'Only notes dated then or earlier')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;find' {
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The most entries to print')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'The most entries to print')
            [CompletionResult]::new('--fields', '--fields', [CompletionResultType]::ParameterName, 'Print only these fields of each result: tab-separated, or in the JSON')
            [CompletionResult]::new('-u', '-u', [CompletionResultType]::ParameterName, 'Only this folder or file; may be repeated')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'Only this folder or file; may be repeated')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Not this folder or file; may be repeated')
            [CompletionResult]::new('--type', '--type', [CompletionResultType]::ParameterName, 'Only files of this type. For a frontmatter type, use --where type=NAME')
            [CompletionResult]::new('--tag', '--tag', [CompletionResultType]::ParameterName, 'Only notes with this tag; may be repeated')
            [CompletionResult]::new('--where', '--where', [CompletionResultType]::ParameterName, 'Only notes whose frontmatter has KEY=VALUE, or KEY!=VALUE; may be repeated')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Only notes dated then or later: a date, a month, a year, or a time ago such as 7d')
            [CompletionResult]::new('--until', '--until', [CompletionResultType]::ParameterName, 'Only notes dated then or earlier')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;grep' {
            [CompletionResult]::new('--include', '--include', [CompletionResultType]::ParameterName, 'Search only files that match this glob; may be repeated')
            [CompletionResult]::new('-A', '-A ', [CompletionResultType]::ParameterName, 'Lines to show after each match')
            [CompletionResult]::new('--after-context', '--after-context', [CompletionResultType]::ParameterName, 'Lines to show after each match')
            [CompletionResult]::new('-B', '-B ', [CompletionResultType]::ParameterName, 'Lines to show before each match')
            [CompletionResult]::new('--before-context', '--before-context', [CompletionResultType]::ParameterName, 'Lines to show before each match')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Lines to show around each match')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Lines to show around each match')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'The most matches to print')
            [CompletionResult]::new('--fields', '--fields', [CompletionResultType]::ParameterName, 'Print only these fields of each result: tab-separated, or in the JSON')
            [CompletionResult]::new('-u', '-u', [CompletionResultType]::ParameterName, 'Only this folder or file; may be repeated')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'Only this folder or file; may be repeated')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Not this folder or file; may be repeated')
            [CompletionResult]::new('--type', '--type', [CompletionResultType]::ParameterName, 'Only files of this type. For a frontmatter type, use --where type=NAME')
            [CompletionResult]::new('--tag', '--tag', [CompletionResultType]::ParameterName, 'Only notes with this tag; may be repeated')
            [CompletionResult]::new('--where', '--where', [CompletionResultType]::ParameterName, 'Only notes whose frontmatter has KEY=VALUE, or KEY!=VALUE; may be repeated')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Only notes dated then or later: a date, a month, a year, or a time ago such as 7d')
            [CompletionResult]::new('--until', '--until', [CompletionResultType]::ParameterName, 'Only notes dated then or earlier')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('-E', '-E ', [CompletionResultType]::ParameterName, 'Read the pattern as a regular expression')
            [CompletionResult]::new('--regex', '--regex', [CompletionResultType]::ParameterName, 'Read the pattern as a regular expression')
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'Tell upper case from lower case')
            [CompletionResult]::new('--case-sensitive', '--case-sensitive', [CompletionResultType]::ParameterName, 'Tell upper case from lower case')
            [CompletionResult]::new('-w', '-w', [CompletionResultType]::ParameterName, 'Match whole words only')
            [CompletionResult]::new('--word-regexp', '--word-regexp', [CompletionResultType]::ParameterName, 'Match whole words only')
            [CompletionResult]::new('-l', '-l', [CompletionResultType]::ParameterName, 'Print only the names of the files that match')
            [CompletionResult]::new('--files-with-matches', '--files-with-matches', [CompletionResultType]::ParameterName, 'Print only the names of the files that match')
            [CompletionResult]::new('-r', '-r', [CompletionResultType]::ParameterName, 'What fingers used to grep type')
            [CompletionResult]::new('--recursive', '--recursive', [CompletionResultType]::ParameterName, 'What fingers used to grep type')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;read' {
            [CompletionResult]::new('--layer', '--layer', [CompletionResultType]::ParameterName, '0 is the abstract, 1 the overview and 2 the full text')
            [CompletionResult]::new('--lines', '--lines', [CompletionResultType]::ParameterName, 'Only these lines, such as 10-25')
            [CompletionResult]::new('--section', '--section', [CompletionResultType]::ParameterName, 'Only the section under this heading')
            [CompletionResult]::new('--fields', '--fields', [CompletionResultType]::ParameterName, 'Print only these fields of each result: tab-separated, or in the JSON')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;abstract' {
            [CompletionResult]::new('--fields', '--fields', [CompletionResultType]::ParameterName, 'Print only these fields of each result: tab-separated, or in the JSON')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;overview' {
            [CompletionResult]::new('--fields', '--fields', [CompletionResultType]::ParameterName, 'Print only these fields of each result: tab-separated, or in the JSON')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;links' {
            [CompletionResult]::new('-L', '-L ', [CompletionResultType]::ParameterName, 'How many links away to go')
            [CompletionResult]::new('--depth', '--depth', [CompletionResultType]::ParameterName, 'How many links away to go')
            [CompletionResult]::new('--direction', '--direction', [CompletionResultType]::ParameterName, 'Which links to follow')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'How to print them')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The most links to print')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'The most links to print')
            [CompletionResult]::new('--fields', '--fields', [CompletionResultType]::ParameterName, 'Print only these fields of each result: tab-separated, or in the JSON')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;write' {
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('-a', '-a', [CompletionResultType]::ParameterName, 'Add to the end, on a new line, in the file''s own encoding and line ending')
            [CompletionResult]::new('--append', '--append', [CompletionResultType]::ParameterName, 'Add to the end, on a new line, in the file''s own encoding and line ending')
            [CompletionResult]::new('--no-clobber', '--no-clobber', [CompletionResultType]::ParameterName, 'Refuse to replace what is there')
            [CompletionResult]::new('--abstract', '--abstract', [CompletionResultType]::ParameterName, 'Write its abstract (L0): at most 100 tokens')
            [CompletionResult]::new('--overview', '--overview', [CompletionResultType]::ParameterName, 'Write its overview (L1): at most 2,000 tokens')
            [CompletionResult]::new('--allow-empty', '--allow-empty', [CompletionResultType]::ParameterName, 'Accept empty input, which empties the file or takes the written summary away')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Say what would be done, and change nothing')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;new' {
            [CompletionResult]::new('--to', '--to', [CompletionResultType]::ParameterName, 'The folder to put it in, or the markdown file to make [default: the type''s folder, else the current one]')
            [CompletionResult]::new('--set', '--set', [CompletionResultType]::ParameterName, 'Set a frontmatter field; may be repeated')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Say what would be done, and change nothing')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;mv' {
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Say what would be done, and change nothing')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;rm' {
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('-r', '-r', [CompletionResultType]::ParameterName, 'Remove folders too, with all that is in them')
            [CompletionResult]::new('--recursive', '--recursive', [CompletionResultType]::ParameterName, 'Remove folders too, with all that is in them')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Say what would be done, and change nothing')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;link' {
            [CompletionResult]::new('--reason', '--reason', [CompletionResultType]::ParameterName, 'Why a reader should follow it')
            [CompletionResult]::new('--kind', '--kind', [CompletionResultType]::ParameterName, 'extends, grounds, contradicts, or any other word')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Say what would be done, and change nothing')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;unlink' {
            [CompletionResult]::new('--kind', '--kind', [CompletionResultType]::ParameterName, 'Only the relation of this kind')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Say what would be done, and change nothing')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;add' {
            [CompletionResult]::new('--to', '--to', [CompletionResultType]::ParameterName, 'What a file or folder becomes; end it in / for a folder to put it in [default: where it was added before, else resources/]')
            [CompletionResult]::new('--reason', '--reason', [CompletionResultType]::ParameterName, 'Why it is worth having; search finds it by these words too')
            [CompletionResult]::new('--tag', '--tag', [CompletionResultType]::ParameterName, 'Tag every file that it adds; may be repeated')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--refresh', '--refresh', [CompletionResultType]::ParameterName, 'Read the recorded sources again. URLs are listed first, and --dry-run only lists them')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Convert again, and replace local edits and other files in the way')
            [CompletionResult]::new('--prune', '--prune', [CompletionResultType]::ParameterName, 'Remove unedited copies of files that the source no longer has')
            [CompletionResult]::new('--describe', '--describe', [CompletionResultType]::ParameterName, 'Have the language model describe every picture, and not only one that is named')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Say what would be done, and change nothing')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;import' {
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--overwrite', '--overwrite', [CompletionResultType]::ParameterName, 'Replace the files that differ')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Say what would be done, and change nothing')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;export' {
            [CompletionResult]::new('-u', '-u', [CompletionResultType]::ParameterName, 'Only this file or folder; may be repeated')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'Only this file or folder; may be repeated')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Say what would be done, and change nothing')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;search' {
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The most files to print')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'The most files to print')
            [CompletionResult]::new('--per-file', '--per-file', [CompletionResultType]::ParameterName, 'List up to this many passages of one file, each as a result')
            [CompletionResult]::new('--fields', '--fields', [CompletionResultType]::ParameterName, 'Print only these fields of each result: tab-separated, or in the JSON')
            [CompletionResult]::new('--or', '--or', [CompletionResultType]::ParameterName, 'Another query; a result''s score is its best. May be repeated')
            [CompletionResult]::new('--session', '--session', [CompletionResultType]::ParameterName, 'Also ask what this conversation''s latest turns call for')
            [CompletionResult]::new('--mode', '--mode', [CompletionResultType]::ParameterName, 'Rank by words, by meaning or by both; auto uses both if the model is there')
            [CompletionResult]::new('--min-score', '--min-score', [CompletionResultType]::ParameterName, 'Leave out what scores lower, from 0 to 1')
            [CompletionResult]::new('--strategy', '--strategy', [CompletionResultType]::ParameterName, 'Rank every file, or open promising folders first [default: flat]')
            [CompletionResult]::new('--now', '--now', [CompletionResultType]::ParameterName, 'Count "yesterday" and "last week" in a query from this date or time, in UTC unless it says')
            [CompletionResult]::new('-u', '-u', [CompletionResultType]::ParameterName, 'Only this folder or file; may be repeated')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'Only this folder or file; may be repeated')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Not this folder or file; may be repeated')
            [CompletionResult]::new('--type', '--type', [CompletionResultType]::ParameterName, 'Only files of this type. For a frontmatter type, use --where type=NAME')
            [CompletionResult]::new('--tag', '--tag', [CompletionResultType]::ParameterName, 'Only notes with this tag; may be repeated')
            [CompletionResult]::new('--where', '--where', [CompletionResultType]::ParameterName, 'Only notes whose frontmatter has KEY=VALUE, or KEY!=VALUE; may be repeated')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Only notes dated then or later: a date, a month, a year, or a time ago such as 7d')
            [CompletionResult]::new('--until', '--until', [CompletionResultType]::ParameterName, 'Only notes dated then or earlier')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--explain', '--explain', [CompletionResultType]::ParameterName, 'Show each signal''s part in each score, the folders visited, why each sentence is in or out, and timings')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Use the index as it is, without looking for changed files')
            [CompletionResult]::new('--wait', '--wait', [CompletionResultType]::ParameterName, 'Finish embedding first, downloading the model if need be')
            [CompletionResult]::new('--rerank', '--rerank', [CompletionResultType]::ParameterName, 'Reorder the best 20 with a cross-encoder, downloading it if need be. Takes about a second')
            [CompletionResult]::new('--usage', '--usage', [CompletionResultType]::ParameterName, 'Favour what was read or changed lately')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;context' {
            [CompletionResult]::new('--budget', '--budget', [CompletionResultType]::ParameterName, 'The most tokens to print, headers included')
            [CompletionResult]::new('--fields', '--fields', [CompletionResultType]::ParameterName, 'Print only these fields of each result: tab-separated, or in the JSON')
            [CompletionResult]::new('--or', '--or', [CompletionResultType]::ParameterName, 'Another query; a result''s score is its best. May be repeated')
            [CompletionResult]::new('--session', '--session', [CompletionResultType]::ParameterName, 'Also ask what this conversation''s latest turns call for')
            [CompletionResult]::new('--mode', '--mode', [CompletionResultType]::ParameterName, 'Rank by words, by meaning or by both; auto uses both if the model is there')
            [CompletionResult]::new('--min-score', '--min-score', [CompletionResultType]::ParameterName, 'Leave out what scores lower, from 0 to 1')
            [CompletionResult]::new('--strategy', '--strategy', [CompletionResultType]::ParameterName, 'Rank every file, or open promising folders first [default: flat]')
            [CompletionResult]::new('--now', '--now', [CompletionResultType]::ParameterName, 'Count "yesterday" and "last week" in a query from this date or time, in UTC unless it says')
            [CompletionResult]::new('-u', '-u', [CompletionResultType]::ParameterName, 'Only this folder or file; may be repeated')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'Only this folder or file; may be repeated')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Not this folder or file; may be repeated')
            [CompletionResult]::new('--type', '--type', [CompletionResultType]::ParameterName, 'Only files of this type. For a frontmatter type, use --where type=NAME')
            [CompletionResult]::new('--tag', '--tag', [CompletionResultType]::ParameterName, 'Only notes with this tag; may be repeated')
            [CompletionResult]::new('--where', '--where', [CompletionResultType]::ParameterName, 'Only notes whose frontmatter has KEY=VALUE, or KEY!=VALUE; may be repeated')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Only notes dated then or later: a date, a month, a year, or a time ago such as 7d')
            [CompletionResult]::new('--until', '--until', [CompletionResultType]::ParameterName, 'Only notes dated then or earlier')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--profile', '--profile', [CompletionResultType]::ParameterName, 'Lead with your profile and preferences')
            [CompletionResult]::new('--explain', '--explain', [CompletionResultType]::ParameterName, 'Show each signal''s part in each score, the folders visited, why each sentence is in or out, and timings')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Use the index as it is, without looking for changed files')
            [CompletionResult]::new('--wait', '--wait', [CompletionResultType]::ParameterName, 'Finish embedding first, downloading the model if need be')
            [CompletionResult]::new('--rerank', '--rerank', [CompletionResultType]::ParameterName, 'Reorder the best 20 with a cross-encoder, downloading it if need be. Takes about a second')
            [CompletionResult]::new('--usage', '--usage', [CompletionResultType]::ParameterName, 'Favour what was read or changed lately')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;eval' {
            [CompletionResult]::new('--mode', '--mode', [CompletionResultType]::ParameterName, 'The modes to compare')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'How many results of each search count')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'How many results of each search count')
            [CompletionResult]::new('--budget', '--budget', [CompletionResultType]::ParameterName, 'The budget of each context block')
            [CompletionResult]::new('--fail-under', '--fail-under', [CompletionResultType]::ParameterName, 'Exit with 1 if a metric is lower, as in ndcg=0.8; may be repeated')
            [CompletionResult]::new('--without', '--without', [CompletionResultType]::ParameterName, 'Leave these signals out of the ranking, to see what they add')
            [CompletionResult]::new('--min-score', '--min-score', [CompletionResultType]::ParameterName, 'Leave out what scores lower, from 0 to 1')
            [CompletionResult]::new('--strategy', '--strategy', [CompletionResultType]::ParameterName, 'Rank every file, or open promising folders first [default: flat]')
            [CompletionResult]::new('--now', '--now', [CompletionResultType]::ParameterName, 'Count "yesterday" and "last week" in a query from this date or time, in UTC unless it says')
            [CompletionResult]::new('-u', '-u', [CompletionResultType]::ParameterName, 'Only this folder or file; may be repeated')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'Only this folder or file; may be repeated')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Not this folder or file; may be repeated')
            [CompletionResult]::new('--type', '--type', [CompletionResultType]::ParameterName, 'Only files of this type. For a frontmatter type, use --where type=NAME')
            [CompletionResult]::new('--tag', '--tag', [CompletionResultType]::ParameterName, 'Only notes with this tag; may be repeated')
            [CompletionResult]::new('--where', '--where', [CompletionResultType]::ParameterName, 'Only notes whose frontmatter has KEY=VALUE, or KEY!=VALUE; may be repeated')
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Only notes dated then or later: a date, a month, a year, or a time ago such as 7d')
            [CompletionResult]::new('--until', '--until', [CompletionResultType]::ParameterName, 'Only notes dated then or earlier')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--wait', '--wait', [CompletionResultType]::ParameterName, 'Finish embedding first, downloading the model if need be')
            [CompletionResult]::new('--rerank', '--rerank', [CompletionResultType]::ParameterName, 'Reorder the best 20 with a cross-encoder, downloading it if need be. Takes about a second')
            [CompletionResult]::new('--usage', '--usage', [CompletionResultType]::ParameterName, 'Favour what was read or changed lately')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;commit-session' {
            [CompletionResult]::new('--id', '--id', [CompletionResultType]::ParameterName, 'The session''s id [default: the transcript''s own, else a hash of its turns]')
            [CompletionResult]::new('--to', '--to', [CompletionResultType]::ParameterName, 'The archive''s folder or file [default: viking://~/sessions/YYYY-MM/]')
            [CompletionResult]::new('--extractor', '--extractor', [CompletionResultType]::ParameterName, 'Who finds the memories [default: llm if one is configured, else builtin]')
            [CompletionResult]::new('--memories', '--memories', [CompletionResultType]::ParameterName, 'Take the memories from this answer to --print-prompt, or - for standard input')
            [CompletionResult]::new('--speaker', '--speaker', [CompletionResultType]::ParameterName, 'The name under which you speak in the transcript [default: your id, or your name in git]')
            [CompletionResult]::new('--project', '--project', [CompletionResultType]::ParameterName, 'Tag the archive and its memories with a project')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The most decisions to list')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'The most decisions to list')
            [CompletionResult]::new('--fields', '--fields', [CompletionResultType]::ParameterName, 'Print only these fields of each result: tab-separated, or in the JSON')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--print-prompt', '--print-prompt', [CompletionResultType]::ParameterName, 'Print instructions, schema and related memories for an agent to extract with; write nothing')
            [CompletionResult]::new('--reextract', '--reextract', [CompletionResultType]::ParameterName, 'Extract from every turn, also those that an earlier commit has read')
            [CompletionResult]::new('--git-commit', '--git-commit', [CompletionResultType]::ParameterName, 'Commit the files that this writes, and no others, to git')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Say what would be done, and change nothing')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;session' {
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('new', 'new', [CompletionResultType]::ParameterValue, 'Start a conversation and print its id')
            [CompletionResult]::new('append', 'append', [CompletionResultType]::ParameterValue, 'Add a turn to a conversation, open or archived')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Print a conversation''s turns')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List your conversations: the open ones, and then the latest first')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'viking;session;new' {
            [CompletionResult]::new('--id', '--id', [CompletionResultType]::ParameterName, 'Its id [default: the date and a hash]')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;session;append' {
            [CompletionResult]::new('--role', '--role', [CompletionResultType]::ParameterName, 'Who says it')
            [CompletionResult]::new('--name', '--name', [CompletionResultType]::ParameterName, 'The speaker''s name')
            [CompletionResult]::new('--timestamp', '--timestamp', [CompletionResultType]::ParameterName, 'When it was said [default: now, in UTC]')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;session;show' {
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The most turns to print, from the end')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'The most turns to print, from the end')
            [CompletionResult]::new('--fields', '--fields', [CompletionResultType]::ParameterName, 'Print only these fields of each result: tab-separated, or in the JSON')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;session;list' {
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The most conversations to print')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'The most conversations to print')
            [CompletionResult]::new('--fields', '--fields', [CompletionResultType]::ParameterName, 'Print only these fields of each result: tab-separated, or in the JSON')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;session;help' {
            [CompletionResult]::new('new', 'new', [CompletionResultType]::ParameterValue, 'Start a conversation and print its id')
            [CompletionResult]::new('append', 'append', [CompletionResultType]::ParameterValue, 'Add a turn to a conversation, open or archived')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Print a conversation''s turns')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List your conversations: the open ones, and then the latest first')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'viking;session;help;new' {
            break
        }
        'viking;session;help;append' {
            break
        }
        'viking;session;help;show' {
            break
        }
        'viking;session;help;list' {
            break
        }
        'viking;session;help;help' {
            break
        }
        'viking;remember' {
            [CompletionResult]::new('--category', '--category', [CompletionResultType]::ParameterName, 'profile, preferences, entities, events, cases, patterns, tools, skills, experiences or trajectories')
            [CompletionResult]::new('--source', '--source', [CompletionResultType]::ParameterName, 'Where it comes from')
            [CompletionResult]::new('--confidence', '--confidence', [CompletionResultType]::ParameterName, 'How sure it is, from 0 to 1 [default: 1]')
            [CompletionResult]::new('--importance', '--importance', [CompletionResultType]::ParameterName, 'How much it matters, from 0 to 1 [default: 0.7 for profile and preferences, else 0.5]')
            [CompletionResult]::new('--tag', '--tag', [CompletionResultType]::ParameterName, 'A tag; may be repeated')
            [CompletionResult]::new('--anchor', '--anchor', [CompletionResultType]::ParameterName, 'Mark it stale once this file, definition or section changes; may be repeated')
            [CompletionResult]::new('--supersedes', '--supersedes', [CompletionResultType]::ParameterName, 'Retire this memory, whose category is then the default')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--everywhere', '--everywhere', [CompletionResultType]::ParameterName, 'Make it hold in every project. A new memory then goes to your personal store')
            [CompletionResult]::new('--candidate', '--candidate', [CompletionResultType]::ParameterName, 'Queue it for review, and leave any active value as it is')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Say what would be done, and change nothing')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;recall' {
            [CompletionResult]::new('--category', '--category', [CompletionResultType]::ParameterName, 'Only this category; may be repeated')
            [CompletionResult]::new('--term', '--term', [CompletionResultType]::ParameterName, 'Only memories with one of these words')
            [CompletionResult]::new('--tag', '--tag', [CompletionResultType]::ParameterName, 'Only memories with this tag; may be repeated')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The most memories to print')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'The most memories to print')
            [CompletionResult]::new('--fields', '--fields', [CompletionResultType]::ParameterName, 'Print only these fields of each result: tab-separated, or in the JSON')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--include-superseded', '--include-superseded', [CompletionResultType]::ParameterName, 'List earlier values too, after the active ones')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;reflect' {
            [CompletionResult]::new('--answer', '--answer', [CompletionResultType]::ParameterName, 'Take the answer to that batch, or - for standard input')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The most results to list')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'The most results to list')
            [CompletionResult]::new('--fields', '--fields', [CompletionResultType]::ParameterName, 'Print only these fields of each result: tab-separated, or in the JSON')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'List the work, or say what --answer or --undo would do, and change nothing')
            [CompletionResult]::new('--print-prompt', '--print-prompt', [CompletionResultType]::ParameterName, 'Print the next batch for an agent to answer; nothing if there is none')
            [CompletionResult]::new('--undo', '--undo', [CompletionResultType]::ParameterName, 'Put back what the latest run or answer changed')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;forget' {
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('-r', '-r', [CompletionResultType]::ParameterName, 'Forget every memory in a folder')
            [CompletionResult]::new('--recursive', '--recursive', [CompletionResultType]::ParameterName, 'Forget every memory in a folder')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Say what would be done, and change nothing')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;memory' {
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('review', 'review', [CompletionResultType]::ParameterValue, 'Go through all that waits for a decision, with the evidence beside each item')
            [CompletionResult]::new('pending', 'pending', [CompletionResultType]::ParameterValue, 'List the candidates that wait for review')
            [CompletionResult]::new('conflicts', 'conflicts', [CompletionResultType]::ParameterValue, 'List values that may contradict an active memory, each with that memory')
            [CompletionResult]::new('promote', 'promote', [CompletionResultType]::ParameterValue, 'Make candidates active, superseding what they contradict')
            [CompletionResult]::new('reject', 'reject', [CompletionResultType]::ParameterValue, 'Drop candidates, so that they are not proposed again')
            [CompletionResult]::new('confirm', 'confirm', [CompletionResultType]::ParameterValue, 'Say that active memories hold, which raises their rank and renews their anchors')
            [CompletionResult]::new('retire', 'retire', [CompletionResultType]::ParameterValue, 'Move active memories that no longer hold to their history')
            [CompletionResult]::new('share', 'share', [CompletionResultType]::ParameterValue, 'Move memories from your personal store into this one, where the team can see them')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'viking;memory;review' {
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The most to print')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'The most to print')
            [CompletionResult]::new('--fields', '--fields', [CompletionResultType]::ParameterName, 'Print only these fields of each result: tab-separated, or in the JSON')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;memory;pending' {
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The most to print')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'The most to print')
            [CompletionResult]::new('--fields', '--fields', [CompletionResultType]::ParameterName, 'Print only these fields of each result: tab-separated, or in the JSON')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;memory;conflicts' {
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The most to print')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'The most to print')
            [CompletionResult]::new('--fields', '--fields', [CompletionResultType]::ParameterName, 'Print only these fields of each result: tab-separated, or in the JSON')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;memory;promote' {
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Say what would be done, and change nothing')
            [CompletionResult]::new('--keep-both', '--keep-both', [CompletionResultType]::ParameterName, 'Leave the memory that a candidate seemed to contradict active too')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;memory;reject' {
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Say what would be done, and change nothing')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;memory;confirm' {
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Say what would be done, and change nothing')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;memory;retire' {
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Say what would be done, and change nothing')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;memory;share' {
            [CompletionResult]::new('--to', '--to', [CompletionResultType]::ParameterName, 'Move nothing, and print the diff that adds them to this file')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Say what would be done, and change nothing')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;memory;help' {
            [CompletionResult]::new('review', 'review', [CompletionResultType]::ParameterValue, 'Go through all that waits for a decision, with the evidence beside each item')
            [CompletionResult]::new('pending', 'pending', [CompletionResultType]::ParameterValue, 'List the candidates that wait for review')
            [CompletionResult]::new('conflicts', 'conflicts', [CompletionResultType]::ParameterValue, 'List values that may contradict an active memory, each with that memory')
            [CompletionResult]::new('promote', 'promote', [CompletionResultType]::ParameterValue, 'Make candidates active, superseding what they contradict')
            [CompletionResult]::new('reject', 'reject', [CompletionResultType]::ParameterValue, 'Drop candidates, so that they are not proposed again')
            [CompletionResult]::new('confirm', 'confirm', [CompletionResultType]::ParameterValue, 'Say that active memories hold, which raises their rank and renews their anchors')
            [CompletionResult]::new('retire', 'retire', [CompletionResultType]::ParameterValue, 'Move active memories that no longer hold to their history')
            [CompletionResult]::new('share', 'share', [CompletionResultType]::ParameterValue, 'Move memories from your personal store into this one, where the team can see them')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'viking;memory;help;review' {
            break
        }
        'viking;memory;help;pending' {
            break
        }
        'viking;memory;help;conflicts' {
            break
        }
        'viking;memory;help;promote' {
            break
        }
        'viking;memory;help;reject' {
            break
        }
        'viking;memory;help;confirm' {
            break
        }
        'viking;memory;help;retire' {
            break
        }
        'viking;memory;help;share' {
            break
        }
        'viking;memory;help;help' {
            break
        }
        'viking;skill' {
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('add', 'add', [CompletionResultType]::ParameterValue, 'Copy skills into the store, replacing those of the same name')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the skills with their descriptions')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Print a skill''s SKILL.md')
            [CompletionResult]::new('remove', 'remove', [CompletionResultType]::ParameterValue, 'Remove skills with all their files')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'viking;skill;add' {
            [CompletionResult]::new('--to', '--to', [CompletionResultType]::ParameterName, 'The folder that holds the skills [default: viking://agent/skills]')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Say what would be done, and change nothing')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;skill;list' {
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The most skills to print')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'The most skills to print')
            [CompletionResult]::new('--fields', '--fields', [CompletionResultType]::ParameterName, 'Print only these fields of each result: tab-separated, or in the JSON')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;skill;show' {
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;skill;remove' {
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Say what would be done, and change nothing')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;skill;help' {
            [CompletionResult]::new('add', 'add', [CompletionResultType]::ParameterValue, 'Copy skills into the store, replacing those of the same name')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the skills with their descriptions')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Print a skill''s SKILL.md')
            [CompletionResult]::new('remove', 'remove', [CompletionResultType]::ParameterValue, 'Remove skills with all their files')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'viking;skill;help;add' {
            break
        }
        'viking;skill;help;list' {
            break
        }
        'viking;skill;help;show' {
            break
        }
        'viking;skill;help;remove' {
            break
        }
        'viking;skill;help;help' {
            break
        }
        'viking;init' {
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--demo', '--demo', [CompletionResultType]::ParameterName, 'Fill it with a few invented notes, memories, a session and a skill, to try viking on')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Put the demo in a folder that is not empty. No file is replaced')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Say what would be done, and change nothing')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;index' {
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--no-vectors', '--no-vectors', [CompletionResultType]::ParameterName, 'Stop at keywords: download and embed nothing')
            [CompletionResult]::new('--rebuild', '--rebuild', [CompletionResultType]::ParameterName, 'Throw the cache away first, vectors included')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;summarize' {
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The most changes to list')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'The most changes to list')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--check', '--check', [CompletionResultType]::ParameterName, 'Change nothing, and exit with 1 if a sidecar is missing or out of date')
            [CompletionResult]::new('--llm', '--llm', [CompletionResultType]::ParameterName, 'Have the configured language model summarise each note and folder that has changed')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Say what would be done, and change nothing')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;status' {
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The most skipped files to list')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'The most skipped files to list')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--skipped', '--skipped', [CompletionResultType]::ParameterName, 'Also list the files that are left out, and why')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;doctor' {
            [CompletionResult]::new('-u', '-u', [CompletionResultType]::ParameterName, 'The same as a PATH')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'The same as a PATH')
            [CompletionResult]::new('--rule', '--rule', [CompletionResultType]::ParameterName, 'Run only this rule, even if it is off; may be repeated')
            [CompletionResult]::new('--format', '--format', [CompletionResultType]::ParameterName, 'How to print the findings')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The most findings to print, errors first [default: all]')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'The most findings to print, errors first [default: all]')
            [CompletionResult]::new('--fields', '--fields', [CompletionResultType]::ParameterName, 'Print only these fields of each result: tab-separated, or in the JSON')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--fix', '--fix', [CompletionResultType]::ParameterName, 'Repair what is safe to: generated sidecars, and links in the wrong letter case. With --staged, only sidecars, which are staged')
            [CompletionResult]::new('--staged', '--staged', [CompletionResultType]::ParameterName, 'Judge what is being committed: the staged files, and the links that they break')
            [CompletionResult]::new('--llm', '--llm', [CompletionResultType]::ParameterName, 'Also check that the configured language model answers')
            [CompletionResult]::new('--strict', '--strict', [CompletionResultType]::ParameterName, 'Exit with 1 on warnings too')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;watch' {
            [CompletionResult]::new('-u', '-u', [CompletionResultType]::ParameterName, 'The same as a PATH')
            [CompletionResult]::new('--scope', '--scope', [CompletionResultType]::ParameterName, 'The same as a PATH')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'Exit after this many changes')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'Exit after this many changes')
            [CompletionResult]::new('--poll', '--poll', [CompletionResultType]::ParameterName, 'Look this often instead of asking the system, as on a network drive')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--no-vectors', '--no-vectors', [CompletionResultType]::ParameterName, 'Embed nothing')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;setup' {
            [CompletionResult]::new('--record', '--record', [CompletionResultType]::ParameterName, 'Where hooks record conversations')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--remove', '--remove', [CompletionResultType]::ParameterName, 'Take viking out again, and leave the rest as it is')
            [CompletionResult]::new('--print', '--print', [CompletionResultType]::ParameterName, 'Print what would be added, and change nothing')
            [CompletionResult]::new('--shared', '--shared', [CompletionResultType]::ParameterName, 'Use the settings that the team shares through git, where the agent also has personal ones')
            [CompletionResult]::new('--reflect', '--reflect', [CompletionResultType]::ParameterName, 'Have the agent''s own model distil memories in the background, under a daily cap on tokens')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Say what would be done, and change nothing')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;hook' {
            [CompletionResult]::new('--budget', '--budget', [CompletionResultType]::ParameterName, 'The most tokens to inject at a time. Clients cut what is over about 2,400')
            [CompletionResult]::new('--deadline', '--deadline', [CompletionResultType]::ParameterName, 'Give up after this long, and go on in the background [default: 3000; 800 at the end]')
            [CompletionResult]::new('--reflect', '--reflect', [CompletionResultType]::ParameterName, 'Have this client''s own model reflect on conversations that are over, in the background')
            [CompletionResult]::new('--background', '--background', [CompletionResultType]::ParameterName, 'Do what a handler left. The value is the conversation that has just begun, if one has')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--shared', '--shared', [CompletionResultType]::ParameterName, 'Record in the project''s store, where git can publish it')
            [CompletionResult]::new('--retry', '--retry', [CompletionResultType]::ParameterName, 'Read no event; finish every capture that is waiting or has failed')
            [CompletionResult]::new('--at-break', '--at-break', [CompletionResultType]::ParameterName, 'With --background: the event was at the start or the end of a conversation')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;mcp' {
            [CompletionResult]::new('--http', '--http', [CompletionResultType]::ParameterName, 'Serve Streamable HTTP on this port of 127.0.0.1, or on IP:PORT [default: 8737]')
            [CompletionResult]::new('--allow-read', '--allow-read', [CompletionResultType]::ParameterName, 'Let tools read files in this folder outside the store; may be repeated')
            [CompletionResult]::new('--allow-host', '--allow-host', [CompletionResultType]::ParameterName, 'Accept requests that name this host; may be repeated')
            [CompletionResult]::new('--allow-origin', '--allow-origin', [CompletionResultType]::ParameterName, 'Accept requests from web pages of this origin; may be repeated')
            [CompletionResult]::new('--reflect', '--reflect', [CompletionResultType]::ParameterName, 'On starting, have this client''s own model reflect on the store in the background')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--read-only', '--read-only', [CompletionResultType]::ParameterName, 'Leave out write, add, remember, forget and commit_session')
            [CompletionResult]::new('--allow-fetch', '--allow-fetch', [CompletionResultType]::ParameterName, 'Let the add tool fetch any URL or git repository that this machine can reach')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;completions' {
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'viking;complete' {
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;generate' {
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'The store''s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]')
            [CompletionResult]::new('--agent', '--agent', [CompletionResultType]::ParameterName, 'Use this agent''s memories and skills, under agent/ID/')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--personal', '--personal', [CompletionResultType]::ParameterName, 'Use your personal store')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object')
            [CompletionResult]::new('--offline', '--offline', [CompletionResultType]::ParameterName, 'Never use the network')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no progress, hints or warnings')
            [CompletionResult]::new('--debug', '--debug', [CompletionResultType]::ParameterName, 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'viking;help' {
            [CompletionResult]::new('ls', 'ls', [CompletionResultType]::ParameterValue, 'List a folder, with each entry''s abstract and size in tokens')
            [CompletionResult]::new('tree', 'tree', [CompletionResultType]::ParameterValue, 'List a folder and the folders in it, with abstracts')
            [CompletionResult]::new('find', 'find', [CompletionResultType]::ParameterValue, 'Find files and folders by name')
            [CompletionResult]::new('grep', 'grep', [CompletionResultType]::ParameterValue, 'Print the lines that hold some text')
            [CompletionResult]::new('read', 'read', [CompletionResultType]::ParameterValue, 'Print files: whole, by lines, by section or at another layer')
            [CompletionResult]::new('abstract', 'abstract', [CompletionResultType]::ParameterValue, 'Print the abstract (L0) of files or folders: at most 100 tokens each')
            [CompletionResult]::new('overview', 'overview', [CompletionResultType]::ParameterValue, 'Print the overview (L1) of files or folders: at most 2,000 tokens each')
            [CompletionResult]::new('links', 'links', [CompletionResultType]::ParameterValue, 'Show what a note or folder links to and what links to it, with the reason for each link')
            [CompletionResult]::new('write', 'write', [CompletionResultType]::ParameterValue, 'Write a file, or a file''s or folder''s abstract or overview, from standard input')
            [CompletionResult]::new('new', 'new', [CompletionResultType]::ParameterValue, 'Start a note from the template of its type')
            [CompletionResult]::new('mv', 'mv', [CompletionResultType]::ParameterValue, 'Move or rename files and folders, and rewrite the links to and from them')
            [CompletionResult]::new('rm', 'rm', [CompletionResultType]::ParameterValue, 'Remove files or folders, and name the links that this breaks')
            [CompletionResult]::new('link', 'link', [CompletionResultType]::ParameterValue, 'Record how one note or folder relates to another')
            [CompletionResult]::new('unlink', 'unlink', [CompletionResultType]::ParameterValue, 'Remove the relations from one note or folder to another')
            [CompletionResult]::new('add', 'add', [CompletionResultType]::ParameterValue, 'Bring a file, folder, archive, URL or git repository into the store')
            [CompletionResult]::new('import', 'import', [CompletionResultType]::ParameterValue, 'Merge an export, or an OpenViking .ovpack, into the store')
            [CompletionResult]::new('export', 'export', [CompletionResultType]::ParameterValue, 'Write the store, or parts of it, to a tar archive')
            [CompletionResult]::new('search', 'search', [CompletionResultType]::ParameterValue, 'Find the files that answer a question, by keyword and meaning')
            [CompletionResult]::new('context', 'context', [CompletionResultType]::ParameterValue, 'Print the best evidence for a question as one block for a prompt, within a budget')
            [CompletionResult]::new('eval', 'eval', [CompletionResultType]::ParameterValue, 'Measure how well the store answers questions whose answers you know')
            [CompletionResult]::new('commit-session', 'commit-session', [CompletionResultType]::ParameterValue, 'Archive a conversation, and remember what lasts of it')
            [CompletionResult]::new('session', 'session', [CompletionResultType]::ParameterValue, 'Build a conversation a turn at a time, and look at those there are')
            [CompletionResult]::new('remember', 'remember', [CompletionResultType]::ParameterValue, 'Store one memory')
            [CompletionResult]::new('recall', 'recall', [CompletionResultType]::ParameterValue, 'List memories: the most trusted first, or with --term the most relevant, important and recent')
            [CompletionResult]::new('reflect', 'reflect', [CompletionResultType]::ParameterValue, 'Have a language model distil conversations into memories, and tidy those')
            [CompletionResult]::new('forget', 'forget', [CompletionResultType]::ParameterValue, 'Remove a memory with its history, and say where its words still stand')
            [CompletionResult]::new('memory', 'memory', [CompletionResultType]::ParameterValue, 'Review candidate memories and conflicts, and share personal ones')
            [CompletionResult]::new('skill', 'skill', [CompletionResultType]::ParameterValue, 'Add, list, show and remove agent skills: folders with a SKILL.md')
            [CompletionResult]::new('init', 'init', [CompletionResultType]::ParameterValue, 'Mark a folder as a store')
            [CompletionResult]::new('index', 'index', [CompletionResultType]::ParameterValue, 'Index the store and embed it, downloading the model if need be')
            [CompletionResult]::new('summarize', 'summarize', [CompletionResultType]::ParameterValue, 'Write each folder''s .abstract.md and .overview.md')
            [CompletionResult]::new('status', 'status', [CompletionResultType]::ParameterValue, 'Show the store''s root, its size, and how much of it is embedded')
            [CompletionResult]::new('doctor', 'doctor', [CompletionResultType]::ParameterValue, 'Check for broken links, secrets, stale summaries and malformed notes')
            [CompletionResult]::new('watch', 'watch', [CompletionResultType]::ParameterValue, 'Keep the index, vectors and sidecars current, and print each change')
            [CompletionResult]::new('setup', 'setup', [CompletionResultType]::ParameterValue, 'Connect viking to a coding agent, or to git')
            [CompletionResult]::new('hook', 'hook', [CompletionResultType]::ParameterValue, 'Handle one hook event of Claude Code or Codex, read from standard input')
            [CompletionResult]::new('mcp', 'mcp', [CompletionResultType]::ParameterValue, 'Serve the store to agents over the Model Context Protocol')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print a shell''s completion script')
            [CompletionResult]::new('complete', 'complete', [CompletionResultType]::ParameterValue, 'Print the addresses that the last word of a command line may become')
            [CompletionResult]::new('generate', 'generate', [CompletionResultType]::ParameterValue, 'Write man/ and completions/ into a folder, for packaging')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'viking;help;ls' {
            break
        }
        'viking;help;tree' {
            break
        }
        'viking;help;find' {
            break
        }
        'viking;help;grep' {
            break
        }
        'viking;help;read' {
            break
        }
        'viking;help;abstract' {
            break
        }
        'viking;help;overview' {
            break
        }
        'viking;help;links' {
            break
        }
        'viking;help;write' {
            break
        }
        'viking;help;new' {
            break
        }
        'viking;help;mv' {
            break
        }
        'viking;help;rm' {
            break
        }
        'viking;help;link' {
            break
        }
        'viking;help;unlink' {
            break
        }
        'viking;help;add' {
            break
        }
        'viking;help;import' {
            break
        }
        'viking;help;export' {
            break
        }
        'viking;help;search' {
            break
        }
        'viking;help;context' {
            break
        }
        'viking;help;eval' {
            break
        }
        'viking;help;commit-session' {
            break
        }
        'viking;help;session' {
            [CompletionResult]::new('new', 'new', [CompletionResultType]::ParameterValue, 'Start a conversation and print its id')
            [CompletionResult]::new('append', 'append', [CompletionResultType]::ParameterValue, 'Add a turn to a conversation, open or archived')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Print a conversation''s turns')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List your conversations: the open ones, and then the latest first')
            break
        }
        'viking;help;session;new' {
            break
        }
        'viking;help;session;append' {
            break
        }
        'viking;help;session;show' {
            break
        }
        'viking;help;session;list' {
            break
        }
        'viking;help;remember' {
            break
        }
        'viking;help;recall' {
            break
        }
        'viking;help;reflect' {
            break
        }
        'viking;help;forget' {
            break
        }
        'viking;help;memory' {
            [CompletionResult]::new('review', 'review', [CompletionResultType]::ParameterValue, 'Go through all that waits for a decision, with the evidence beside each item')
            [CompletionResult]::new('pending', 'pending', [CompletionResultType]::ParameterValue, 'List the candidates that wait for review')
            [CompletionResult]::new('conflicts', 'conflicts', [CompletionResultType]::ParameterValue, 'List values that may contradict an active memory, each with that memory')
            [CompletionResult]::new('promote', 'promote', [CompletionResultType]::ParameterValue, 'Make candidates active, superseding what they contradict')
            [CompletionResult]::new('reject', 'reject', [CompletionResultType]::ParameterValue, 'Drop candidates, so that they are not proposed again')
            [CompletionResult]::new('confirm', 'confirm', [CompletionResultType]::ParameterValue, 'Say that active memories hold, which raises their rank and renews their anchors')
            [CompletionResult]::new('retire', 'retire', [CompletionResultType]::ParameterValue, 'Move active memories that no longer hold to their history')
            [CompletionResult]::new('share', 'share', [CompletionResultType]::ParameterValue, 'Move memories from your personal store into this one, where the team can see them')
            break
        }
        'viking;help;memory;review' {
            break
        }
        'viking;help;memory;pending' {
            break
        }
        'viking;help;memory;conflicts' {
            break
        }
        'viking;help;memory;promote' {
            break
        }
        'viking;help;memory;reject' {
            break
        }
        'viking;help;memory;confirm' {
            break
        }
        'viking;help;memory;retire' {
            break
        }
        'viking;help;memory;share' {
            break
        }
        'viking;help;skill' {
            [CompletionResult]::new('add', 'add', [CompletionResultType]::ParameterValue, 'Copy skills into the store, replacing those of the same name')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List the skills with their descriptions')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Print a skill''s SKILL.md')
            [CompletionResult]::new('remove', 'remove', [CompletionResultType]::ParameterValue, 'Remove skills with all their files')
            break
        }
        'viking;help;skill;add' {
            break
        }
        'viking;help;skill;list' {
            break
        }
        'viking;help;skill;show' {
            break
        }
        'viking;help;skill;remove' {
            break
        }
        'viking;help;init' {
            break
        }
        'viking;help;index' {
            break
        }
        'viking;help;summarize' {
            break
        }
        'viking;help;status' {
            break
        }
        'viking;help;doctor' {
            break
        }
        'viking;help;watch' {
            break
        }
        'viking;help;setup' {
            break
        }
        'viking;help;hook' {
            break
        }
        'viking;help;mcp' {
            break
        }
        'viking;help;completions' {
            break
        }
        'viking;help;complete' {
            break
        }
        'viking;help;generate' {
            break
        }
        'viking;help;help' {
            break
        }
    })

    $completions.Where{ $_.CompletionText -like "$wordToComplete*" } |
        Sort-Object -Property ListItemText
}
