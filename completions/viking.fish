function __viking_addresses
    set -l word (commandline -ct | string unescape | string replace -r '^--[a-z]+=' '')
    viking complete -- (commandline -opc)[2..] $word 2>/dev/null
end
function __viking_is_address
    string match -q -- '*viking://*' (commandline -ct)
end
complete -c viking -n __viking_is_address -f -a '(__viking_addresses)'
complete -c viking -n __viking_is_address -s u -l scope -l exclude -l to -x -a '(__viking_addresses)'
# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_viking_global_optspecs
    string join \n root= personal json offline user= agent= q/quiet debug color= h/help V/version
end

function __fish_viking_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_viking_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_viking_using_subcommand
    set -l cmd (__fish_viking_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c viking -n "__fish_viking_needs_command" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_needs_command" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_needs_command" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_needs_command" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_needs_command" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_needs_command" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_needs_command" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_needs_command" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_needs_command" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_needs_command" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_needs_command" -s V -l version -d 'Print version'
complete -c viking -n "__fish_viking_needs_command" -f -a "ls" -d 'List a folder, with each entry\'s abstract and size in tokens'
complete -c viking -n "__fish_viking_needs_command" -f -a "tree" -d 'List a folder and the folders in it, with abstracts'
complete -c viking -n "__fish_viking_needs_command" -f -a "find" -d 'Find files and folders by name'
complete -c viking -n "__fish_viking_needs_command" -f -a "grep" -d 'Print the lines that hold some text'
complete -c viking -n "__fish_viking_needs_command" -f -a "read" -d 'Print files: whole, by lines, by section or at another layer'
complete -c viking -n "__fish_viking_needs_command" -f -a "abstract" -d 'Print the abstract (L0) of files or folders: at most 100 tokens each'
complete -c viking -n "__fish_viking_needs_command" -f -a "overview" -d 'Print the overview (L1) of files or folders: at most 2,000 tokens each'
complete -c viking -n "__fish_viking_needs_command" -f -a "links" -d 'Show what a note or folder links to and what links to it, with the reason for each link'
complete -c viking -n "__fish_viking_needs_command" -f -a "write" -d 'Write a file, or a file\'s or folder\'s abstract or overview, from standard input'
complete -c viking -n "__fish_viking_needs_command" -f -a "new" -d 'Start a note from the template of its type'
complete -c viking -n "__fish_viking_needs_command" -f -a "mv" -d 'Move or rename files and folders, and rewrite the links to and from them'
complete -c viking -n "__fish_viking_needs_command" -f -a "rm" -d 'Remove files or folders, and name the links that this breaks'
complete -c viking -n "__fish_viking_needs_command" -f -a "link" -d 'Record how one note or folder relates to another'
complete -c viking -n "__fish_viking_needs_command" -f -a "unlink" -d 'Remove the relations from one note or folder to another'
complete -c viking -n "__fish_viking_needs_command" -f -a "add" -d 'Bring a file, folder, archive, URL or git repository into the store'
complete -c viking -n "__fish_viking_needs_command" -f -a "import" -d 'Merge an export, or an OpenViking .ovpack, into the store'
complete -c viking -n "__fish_viking_needs_command" -f -a "export" -d 'Write the store, or parts of it, to a tar archive'
complete -c viking -n "__fish_viking_needs_command" -f -a "search" -d 'Find the files that answer a question, by keyword and meaning'
complete -c viking -n "__fish_viking_needs_command" -f -a "context" -d 'Print the best evidence for a question as one block for a prompt, within a budget'
complete -c viking -n "__fish_viking_needs_command" -f -a "eval" -d 'Measure how well the store answers questions whose answers you know'
complete -c viking -n "__fish_viking_needs_command" -f -a "commit-session" -d 'Archive a conversation, and remember what lasts of it'
complete -c viking -n "__fish_viking_needs_command" -f -a "session" -d 'Build a conversation a turn at a time, and look at those there are'
complete -c viking -n "__fish_viking_needs_command" -f -a "remember" -d 'Store one memory'
complete -c viking -n "__fish_viking_needs_command" -f -a "recall" -d 'List memories: the most trusted first, or with --term the most relevant, important and recent'
complete -c viking -n "__fish_viking_needs_command" -f -a "reflect" -d 'Have a language model distil conversations into memories, and tidy those'
complete -c viking -n "__fish_viking_needs_command" -f -a "forget" -d 'Remove a memory with its history, and say where its words still stand'
complete -c viking -n "__fish_viking_needs_command" -f -a "memory" -d 'Review candidate memories and conflicts, and share personal ones'
complete -c viking -n "__fish_viking_needs_command" -f -a "skill" -d 'Add, list, show and remove agent skills: folders with a SKILL.md'
complete -c viking -n "__fish_viking_needs_command" -f -a "init" -d 'Mark a folder as a store'
complete -c viking -n "__fish_viking_needs_command" -f -a "index" -d 'Index the store and embed it, downloading the model if need be'
complete -c viking -n "__fish_viking_needs_command" -f -a "summarize" -d 'Write each folder\'s .abstract.md and .overview.md'
complete -c viking -n "__fish_viking_needs_command" -f -a "status" -d 'Show the store\'s root, its size, and how much of it is embedded'
complete -c viking -n "__fish_viking_needs_command" -f -a "doctor" -d 'Check for broken links, secrets, stale summaries and malformed notes'
complete -c viking -n "__fish_viking_needs_command" -f -a "watch" -d 'Keep the index, vectors and sidecars current, and print each change'
complete -c viking -n "__fish_viking_needs_command" -f -a "setup" -d 'Connect viking to a coding agent, or to git'
complete -c viking -n "__fish_viking_needs_command" -f -a "hook" -d 'Handle one hook event of Claude Code or Codex, read from standard input'
complete -c viking -n "__fish_viking_needs_command" -f -a "mcp" -d 'Serve the store to agents over the Model Context Protocol'
complete -c viking -n "__fish_viking_needs_command" -f -a "completions" -d 'Print a shell\'s completion script'
complete -c viking -n "__fish_viking_needs_command" -f -a "complete" -d 'Print the addresses that the last word of a command line may become'
complete -c viking -n "__fish_viking_needs_command" -f -a "generate" -d 'Write man/ and completions/ into a folder, for packaging'
complete -c viking -n "__fish_viking_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c viking -n "__fish_viking_using_subcommand ls" -s n -l limit -d 'The most entries to print' -r
complete -c viking -n "__fish_viking_using_subcommand ls" -l fields -d 'Print only these fields of each result: tab-separated, or in the JSON' -r
complete -c viking -n "__fish_viking_using_subcommand ls" -s u -l scope -d 'Only this folder or file; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand ls" -l exclude -d 'Not this folder or file; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand ls" -l type -d 'Only files of this type. For a frontmatter type, use --where type=NAME' -r -f -a "resource\t''
memory\t''
skill\t''"
complete -c viking -n "__fish_viking_using_subcommand ls" -l tag -d 'Only notes with this tag; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand ls" -l where -d 'Only notes whose frontmatter has KEY=VALUE, or KEY!=VALUE; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand ls" -l since -d 'Only notes dated then or later: a date, a month, a year, or a time ago such as 7d' -r
complete -c viking -n "__fish_viking_using_subcommand ls" -l until -d 'Only notes dated then or earlier' -r
complete -c viking -n "__fish_viking_using_subcommand ls" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand ls" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand ls" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand ls" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand ls" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand ls" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand ls" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand ls" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand ls" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand ls" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand tree" -s L -l depth -d 'How many levels to go down' -r
complete -c viking -n "__fish_viking_using_subcommand tree" -s n -l limit -d 'The most entries to print' -r
complete -c viking -n "__fish_viking_using_subcommand tree" -l fields -d 'Print only these fields of each result: tab-separated, or in the JSON' -r
complete -c viking -n "__fish_viking_using_subcommand tree" -s u -l scope -d 'Only this folder or file; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand tree" -l exclude -d 'Not this folder or file; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand tree" -l type -d 'Only files of this type. For a frontmatter type, use --where type=NAME' -r -f -a "resource\t''
memory\t''
skill\t''"
complete -c viking -n "__fish_viking_using_subcommand tree" -l tag -d 'Only notes with this tag; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand tree" -l where -d 'Only notes whose frontmatter has KEY=VALUE, or KEY!=VALUE; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand tree" -l since -d 'Only notes dated then or later: a date, a month, a year, or a time ago such as 7d' -r
complete -c viking -n "__fish_viking_using_subcommand tree" -l until -d 'Only notes dated then or earlier' -r
complete -c viking -n "__fish_viking_using_subcommand tree" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand tree" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand tree" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand tree" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand tree" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand tree" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand tree" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand tree" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand tree" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand tree" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand find" -s n -l limit -d 'The most entries to print' -r
complete -c viking -n "__fish_viking_using_subcommand find" -l fields -d 'Print only these fields of each result: tab-separated, or in the JSON' -r
complete -c viking -n "__fish_viking_using_subcommand find" -s u -l scope -d 'Only this folder or file; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand find" -l exclude -d 'Not this folder or file; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand find" -l type -d 'Only files of this type. For a frontmatter type, use --where type=NAME' -r -f -a "resource\t''
memory\t''
skill\t''"
complete -c viking -n "__fish_viking_using_subcommand find" -l tag -d 'Only notes with this tag; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand find" -l where -d 'Only notes whose frontmatter has KEY=VALUE, or KEY!=VALUE; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand find" -l since -d 'Only notes dated then or later: a date, a month, a year, or a time ago such as 7d' -r
complete -c viking -n "__fish_viking_using_subcommand find" -l until -d 'Only notes dated then or earlier' -r
complete -c viking -n "__fish_viking_using_subcommand find" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand find" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand find" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand find" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand find" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand find" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand find" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand find" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand find" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand find" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand grep" -l include -d 'Search only files that match this glob; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand grep" -s A -l after-context -d 'Lines to show after each match' -r
complete -c viking -n "__fish_viking_using_subcommand grep" -s B -l before-context -d 'Lines to show before each match' -r
complete -c viking -n "__fish_viking_using_subcommand grep" -s C -l context -d 'Lines to show around each match' -r
complete -c viking -n "__fish_viking_using_subcommand grep" -l limit -d 'The most matches to print' -r
complete -c viking -n "__fish_viking_using_subcommand grep" -l fields -d 'Print only these fields of each result: tab-separated, or in the JSON' -r
complete -c viking -n "__fish_viking_using_subcommand grep" -s u -l scope -d 'Only this folder or file; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand grep" -l exclude -d 'Not this folder or file; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand grep" -l type -d 'Only files of this type. For a frontmatter type, use --where type=NAME' -r -f -a "resource\t''
memory\t''
skill\t''"
complete -c viking -n "__fish_viking_using_subcommand grep" -l tag -d 'Only notes with this tag; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand grep" -l where -d 'Only notes whose frontmatter has KEY=VALUE, or KEY!=VALUE; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand grep" -l since -d 'Only notes dated then or later: a date, a month, a year, or a time ago such as 7d' -r
complete -c viking -n "__fish_viking_using_subcommand grep" -l until -d 'Only notes dated then or earlier' -r
complete -c viking -n "__fish_viking_using_subcommand grep" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand grep" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand grep" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand grep" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand grep" -s E -l regex -d 'Read the pattern as a regular expression'
complete -c viking -n "__fish_viking_using_subcommand grep" -s s -l case-sensitive -d 'Tell upper case from lower case'
complete -c viking -n "__fish_viking_using_subcommand grep" -s w -l word-regexp -d 'Match whole words only'
complete -c viking -n "__fish_viking_using_subcommand grep" -s l -l files-with-matches -d 'Print only the names of the files that match'
complete -c viking -n "__fish_viking_using_subcommand grep" -s r -l recursive -d 'What fingers used to grep type'
complete -c viking -n "__fish_viking_using_subcommand grep" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand grep" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand grep" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand grep" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand grep" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand grep" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand read" -l layer -d '0 is the abstract, 1 the overview and 2 the full text' -r -f -a "0\t''
1\t''
2\t''
all\t''"
complete -c viking -n "__fish_viking_using_subcommand read" -l lines -d 'Only these lines, such as 10-25' -r
complete -c viking -n "__fish_viking_using_subcommand read" -l section -d 'Only the section under this heading' -r
complete -c viking -n "__fish_viking_using_subcommand read" -l fields -d 'Print only these fields of each result: tab-separated, or in the JSON' -r
complete -c viking -n "__fish_viking_using_subcommand read" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand read" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand read" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand read" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand read" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand read" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand read" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand read" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand read" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand read" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand abstract" -l fields -d 'Print only these fields of each result: tab-separated, or in the JSON' -r
complete -c viking -n "__fish_viking_using_subcommand abstract" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand abstract" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand abstract" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand abstract" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand abstract" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand abstract" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand abstract" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand abstract" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand abstract" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand abstract" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand overview" -l fields -d 'Print only these fields of each result: tab-separated, or in the JSON' -r
complete -c viking -n "__fish_viking_using_subcommand overview" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand overview" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand overview" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand overview" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand overview" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand overview" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand overview" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand overview" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand overview" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand overview" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand links" -s L -l depth -d 'How many links away to go' -r
complete -c viking -n "__fish_viking_using_subcommand links" -l direction -d 'Which links to follow' -r -f -a "out\t''
in\t''
both\t''"
complete -c viking -n "__fish_viking_using_subcommand links" -l format -d 'How to print them' -r -f -a "text\t''
mermaid\t''"
complete -c viking -n "__fish_viking_using_subcommand links" -s n -l limit -d 'The most links to print' -r
complete -c viking -n "__fish_viking_using_subcommand links" -l fields -d 'Print only these fields of each result: tab-separated, or in the JSON' -r
complete -c viking -n "__fish_viking_using_subcommand links" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand links" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand links" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand links" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand links" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand links" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand links" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand links" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand links" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand links" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand write" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand write" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand write" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand write" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand write" -s a -l append -d 'Add to the end, on a new line, in the file\'s own encoding and line ending'
complete -c viking -n "__fish_viking_using_subcommand write" -l no-clobber -d 'Refuse to replace what is there'
complete -c viking -n "__fish_viking_using_subcommand write" -l abstract -d 'Write its abstract (L0): at most 100 tokens'
complete -c viking -n "__fish_viking_using_subcommand write" -l overview -d 'Write its overview (L1): at most 2,000 tokens'
complete -c viking -n "__fish_viking_using_subcommand write" -l allow-empty -d 'Accept empty input, which empties the file or takes the written summary away'
complete -c viking -n "__fish_viking_using_subcommand write" -l dry-run -d 'Say what would be done, and change nothing'
complete -c viking -n "__fish_viking_using_subcommand write" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand write" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand write" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand write" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand write" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand write" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand new" -l to -d 'The folder to put it in, or the markdown file to make [default: the type\'s folder, else the current one]' -r
complete -c viking -n "__fish_viking_using_subcommand new" -l set -d 'Set a frontmatter field; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand new" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand new" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand new" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand new" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand new" -l dry-run -d 'Say what would be done, and change nothing'
complete -c viking -n "__fish_viking_using_subcommand new" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand new" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand new" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand new" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand new" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand new" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand mv" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand mv" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand mv" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand mv" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand mv" -l dry-run -d 'Say what would be done, and change nothing'
complete -c viking -n "__fish_viking_using_subcommand mv" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand mv" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand mv" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand mv" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand mv" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand mv" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand rm" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand rm" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand rm" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand rm" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand rm" -s r -l recursive -d 'Remove folders too, with all that is in them'
complete -c viking -n "__fish_viking_using_subcommand rm" -l dry-run -d 'Say what would be done, and change nothing'
complete -c viking -n "__fish_viking_using_subcommand rm" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand rm" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand rm" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand rm" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand rm" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand rm" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand link" -l reason -d 'Why a reader should follow it' -r
complete -c viking -n "__fish_viking_using_subcommand link" -l kind -d 'extends, grounds, contradicts, or any other word' -r
complete -c viking -n "__fish_viking_using_subcommand link" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand link" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand link" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand link" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand link" -l dry-run -d 'Say what would be done, and change nothing'
complete -c viking -n "__fish_viking_using_subcommand link" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand link" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand link" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand link" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand link" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand link" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand unlink" -l kind -d 'Only the relation of this kind' -r
complete -c viking -n "__fish_viking_using_subcommand unlink" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand unlink" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand unlink" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand unlink" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand unlink" -l dry-run -d 'Say what would be done, and change nothing'
complete -c viking -n "__fish_viking_using_subcommand unlink" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand unlink" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand unlink" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand unlink" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand unlink" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand unlink" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand add" -l to -d 'What a file or folder becomes; end it in / for a folder to put it in [default: where it was added before, else resources/]' -r
complete -c viking -n "__fish_viking_using_subcommand add" -l reason -d 'Why it is worth having; search finds it by these words too' -r
complete -c viking -n "__fish_viking_using_subcommand add" -l tag -d 'Tag every file that it adds; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand add" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand add" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand add" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand add" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand add" -l refresh -d 'Read the recorded sources again. URLs are listed first, and --dry-run only lists them'
complete -c viking -n "__fish_viking_using_subcommand add" -l force -d 'Convert again, and replace local edits and other files in the way'
complete -c viking -n "__fish_viking_using_subcommand add" -l prune -d 'Remove unedited copies of files that the source no longer has'
complete -c viking -n "__fish_viking_using_subcommand add" -l describe -d 'Have the language model describe every picture, and not only one that is named'
complete -c viking -n "__fish_viking_using_subcommand add" -l dry-run -d 'Say what would be done, and change nothing'
complete -c viking -n "__fish_viking_using_subcommand add" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand add" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand add" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand add" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand add" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand add" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand import" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand import" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand import" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand import" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand import" -l overwrite -d 'Replace the files that differ'
complete -c viking -n "__fish_viking_using_subcommand import" -l dry-run -d 'Say what would be done, and change nothing'
complete -c viking -n "__fish_viking_using_subcommand import" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand import" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand import" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand import" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand import" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand import" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand export" -s u -l scope -d 'Only this file or folder; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand export" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand export" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand export" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand export" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand export" -l dry-run -d 'Say what would be done, and change nothing'
complete -c viking -n "__fish_viking_using_subcommand export" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand export" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand export" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand export" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand export" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand export" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand search" -s n -l limit -d 'The most files to print' -r
complete -c viking -n "__fish_viking_using_subcommand search" -l per-file -d 'List up to this many passages of one file, each as a result' -r
complete -c viking -n "__fish_viking_using_subcommand search" -l fields -d 'Print only these fields of each result: tab-separated, or in the JSON' -r
complete -c viking -n "__fish_viking_using_subcommand search" -l or -d 'Another query; a result\'s score is its best. May be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand search" -l session -d 'Also ask what this conversation\'s latest turns call for' -r
complete -c viking -n "__fish_viking_using_subcommand search" -l mode -d 'Rank by words, by meaning or by both; auto uses both if the model is there' -r -f -a "auto\t''
keyword\t''
vector\t''
hybrid\t''"
complete -c viking -n "__fish_viking_using_subcommand search" -l min-score -d 'Leave out what scores lower, from 0 to 1' -r
complete -c viking -n "__fish_viking_using_subcommand search" -l strategy -d 'Rank every file, or open promising folders first [default: flat]' -r -f -a "flat\t''
hierarchical\t''"
complete -c viking -n "__fish_viking_using_subcommand search" -l now -d 'Count "yesterday" and "last week" in a query from this date or time, in UTC unless it says' -r
complete -c viking -n "__fish_viking_using_subcommand search" -s u -l scope -d 'Only this folder or file; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand search" -l exclude -d 'Not this folder or file; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand search" -l type -d 'Only files of this type. For a frontmatter type, use --where type=NAME' -r -f -a "resource\t''
memory\t''
skill\t''"
complete -c viking -n "__fish_viking_using_subcommand search" -l tag -d 'Only notes with this tag; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand search" -l where -d 'Only notes whose frontmatter has KEY=VALUE, or KEY!=VALUE; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand search" -l since -d 'Only notes dated then or later: a date, a month, a year, or a time ago such as 7d' -r
complete -c viking -n "__fish_viking_using_subcommand search" -l until -d 'Only notes dated then or earlier' -r
complete -c viking -n "__fish_viking_using_subcommand search" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand search" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand search" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand search" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand search" -l explain -d 'Show each signal\'s part in each score, the folders visited, why each sentence is in or out, and timings'
complete -c viking -n "__fish_viking_using_subcommand search" -l no-sync -d 'Use the index as it is, without looking for changed files'
complete -c viking -n "__fish_viking_using_subcommand search" -l wait -d 'Finish embedding first, downloading the model if need be'
complete -c viking -n "__fish_viking_using_subcommand search" -l rerank -d 'Reorder the best 20 with a cross-encoder, downloading it if need be. Takes about a second'
complete -c viking -n "__fish_viking_using_subcommand search" -l usage -d 'Favour what was read or changed lately'
complete -c viking -n "__fish_viking_using_subcommand search" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand search" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand search" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand search" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand search" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand search" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand context" -l budget -d 'The most tokens to print, headers included' -r
complete -c viking -n "__fish_viking_using_subcommand context" -l fields -d 'Print only these fields of each result: tab-separated, or in the JSON' -r
complete -c viking -n "__fish_viking_using_subcommand context" -l or -d 'Another query; a result\'s score is its best. May be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand context" -l session -d 'Also ask what this conversation\'s latest turns call for' -r
complete -c viking -n "__fish_viking_using_subcommand context" -l mode -d 'Rank by words, by meaning or by both; auto uses both if the model is there' -r -f -a "auto\t''
keyword\t''
vector\t''
hybrid\t''"
complete -c viking -n "__fish_viking_using_subcommand context" -l min-score -d 'Leave out what scores lower, from 0 to 1' -r
complete -c viking -n "__fish_viking_using_subcommand context" -l strategy -d 'Rank every file, or open promising folders first [default: flat]' -r -f -a "flat\t''
hierarchical\t''"
complete -c viking -n "__fish_viking_using_subcommand context" -l now -d 'Count "yesterday" and "last week" in a query from this date or time, in UTC unless it says' -r
complete -c viking -n "__fish_viking_using_subcommand context" -s u -l scope -d 'Only this folder or file; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand context" -l exclude -d 'Not this folder or file; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand context" -l type -d 'Only files of this type. For a frontmatter type, use --where type=NAME' -r -f -a "resource\t''
memory\t''
skill\t''"
complete -c viking -n "__fish_viking_using_subcommand context" -l tag -d 'Only notes with this tag; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand context" -l where -d 'Only notes whose frontmatter has KEY=VALUE, or KEY!=VALUE; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand context" -l since -d 'Only notes dated then or later: a date, a month, a year, or a time ago such as 7d' -r
complete -c viking -n "__fish_viking_using_subcommand context" -l until -d 'Only notes dated then or earlier' -r
complete -c viking -n "__fish_viking_using_subcommand context" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand context" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand context" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand context" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand context" -l profile -d 'Lead with your profile and preferences'
complete -c viking -n "__fish_viking_using_subcommand context" -l explain -d 'Show each signal\'s part in each score, the folders visited, why each sentence is in or out, and timings'
complete -c viking -n "__fish_viking_using_subcommand context" -l no-sync -d 'Use the index as it is, without looking for changed files'
complete -c viking -n "__fish_viking_using_subcommand context" -l wait -d 'Finish embedding first, downloading the model if need be'
complete -c viking -n "__fish_viking_using_subcommand context" -l rerank -d 'Reorder the best 20 with a cross-encoder, downloading it if need be. Takes about a second'
complete -c viking -n "__fish_viking_using_subcommand context" -l usage -d 'Favour what was read or changed lately'
complete -c viking -n "__fish_viking_using_subcommand context" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand context" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand context" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand context" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand context" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand context" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand eval" -l mode -d 'The modes to compare' -r -f -a "auto\t''
keyword\t''
vector\t''
hybrid\t''"
complete -c viking -n "__fish_viking_using_subcommand eval" -s n -l limit -d 'How many results of each search count' -r
complete -c viking -n "__fish_viking_using_subcommand eval" -l budget -d 'The budget of each context block' -r
complete -c viking -n "__fish_viking_using_subcommand eval" -l fail-under -d 'Exit with 1 if a metric is lower, as in ndcg=0.8; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand eval" -l without -d 'Leave these signals out of the ranking, to see what they add' -r -f -a "file-words\t''
title-words\t''
passage-words\t''
file-meaning\t''
passage-meaning\t''
exact\t''
neighbours\t''
speaker\t''
date\t''
likeness\t''
folder\t''
links\t''
outdated\t''"
complete -c viking -n "__fish_viking_using_subcommand eval" -l min-score -d 'Leave out what scores lower, from 0 to 1' -r
complete -c viking -n "__fish_viking_using_subcommand eval" -l strategy -d 'Rank every file, or open promising folders first [default: flat]' -r -f -a "flat\t''
hierarchical\t''"
complete -c viking -n "__fish_viking_using_subcommand eval" -l now -d 'Count "yesterday" and "last week" in a query from this date or time, in UTC unless it says' -r
complete -c viking -n "__fish_viking_using_subcommand eval" -s u -l scope -d 'Only this folder or file; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand eval" -l exclude -d 'Not this folder or file; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand eval" -l type -d 'Only files of this type. For a frontmatter type, use --where type=NAME' -r -f -a "resource\t''
memory\t''
skill\t''"
complete -c viking -n "__fish_viking_using_subcommand eval" -l tag -d 'Only notes with this tag; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand eval" -l where -d 'Only notes whose frontmatter has KEY=VALUE, or KEY!=VALUE; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand eval" -l since -d 'Only notes dated then or later: a date, a month, a year, or a time ago such as 7d' -r
complete -c viking -n "__fish_viking_using_subcommand eval" -l until -d 'Only notes dated then or earlier' -r
complete -c viking -n "__fish_viking_using_subcommand eval" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand eval" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand eval" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand eval" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand eval" -l wait -d 'Finish embedding first, downloading the model if need be'
complete -c viking -n "__fish_viking_using_subcommand eval" -l rerank -d 'Reorder the best 20 with a cross-encoder, downloading it if need be. Takes about a second'
complete -c viking -n "__fish_viking_using_subcommand eval" -l usage -d 'Favour what was read or changed lately'
complete -c viking -n "__fish_viking_using_subcommand eval" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand eval" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand eval" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand eval" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand eval" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand eval" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand commit-session" -l id -d 'The session\'s id [default: the transcript\'s own, else a hash of its turns]' -r
complete -c viking -n "__fish_viking_using_subcommand commit-session" -l to -d 'The archive\'s folder or file [default: viking://~/sessions/YYYY-MM/]' -r
complete -c viking -n "__fish_viking_using_subcommand commit-session" -l extractor -d 'Who finds the memories [default: llm if one is configured, else builtin]' -r -f -a "builtin\t'Rules of grammar that quote your own words'
llm\t'The configured language model'
none\t'Only archive; a later commit extracts'"
complete -c viking -n "__fish_viking_using_subcommand commit-session" -l memories -d 'Take the memories from this answer to --print-prompt, or - for standard input' -r -F
complete -c viking -n "__fish_viking_using_subcommand commit-session" -l speaker -d 'The name under which you speak in the transcript [default: your id, or your name in git]' -r
complete -c viking -n "__fish_viking_using_subcommand commit-session" -l project -d 'Tag the archive and its memories with a project' -r
complete -c viking -n "__fish_viking_using_subcommand commit-session" -s n -l limit -d 'The most decisions to list' -r
complete -c viking -n "__fish_viking_using_subcommand commit-session" -l fields -d 'Print only these fields of each result: tab-separated, or in the JSON' -r
complete -c viking -n "__fish_viking_using_subcommand commit-session" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand commit-session" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand commit-session" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand commit-session" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand commit-session" -l print-prompt -d 'Print instructions, schema and related memories for an agent to extract with; write nothing'
complete -c viking -n "__fish_viking_using_subcommand commit-session" -l reextract -d 'Extract from every turn, also those that an earlier commit has read'
complete -c viking -n "__fish_viking_using_subcommand commit-session" -l git-commit -d 'Commit the files that this writes, and no others, to git'
complete -c viking -n "__fish_viking_using_subcommand commit-session" -l dry-run -d 'Say what would be done, and change nothing'
complete -c viking -n "__fish_viking_using_subcommand commit-session" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand commit-session" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand commit-session" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand commit-session" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand commit-session" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand commit-session" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand session; and not __fish_seen_subcommand_from new append show list help" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand session; and not __fish_seen_subcommand_from new append show list help" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand session; and not __fish_seen_subcommand_from new append show list help" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand session; and not __fish_seen_subcommand_from new append show list help" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand session; and not __fish_seen_subcommand_from new append show list help" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand session; and not __fish_seen_subcommand_from new append show list help" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand session; and not __fish_seen_subcommand_from new append show list help" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand session; and not __fish_seen_subcommand_from new append show list help" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand session; and not __fish_seen_subcommand_from new append show list help" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand session; and not __fish_seen_subcommand_from new append show list help" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand session; and not __fish_seen_subcommand_from new append show list help" -f -a "new" -d 'Start a conversation and print its id'
complete -c viking -n "__fish_viking_using_subcommand session; and not __fish_seen_subcommand_from new append show list help" -f -a "append" -d 'Add a turn to a conversation, open or archived'
complete -c viking -n "__fish_viking_using_subcommand session; and not __fish_seen_subcommand_from new append show list help" -f -a "show" -d 'Print a conversation\'s turns'
complete -c viking -n "__fish_viking_using_subcommand session; and not __fish_seen_subcommand_from new append show list help" -f -a "list" -d 'List your conversations: the open ones, and then the latest first'
complete -c viking -n "__fish_viking_using_subcommand session; and not __fish_seen_subcommand_from new append show list help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from new" -l id -d 'Its id [default: the date and a hash]' -r
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from new" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from new" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from new" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from new" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from new" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from new" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from new" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from new" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from new" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from new" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from append" -l role -d 'Who says it' -r -f -a "user\t''
assistant\t''
system\t''
tool\t''"
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from append" -l name -d 'The speaker\'s name' -r
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from append" -l timestamp -d 'When it was said [default: now, in UTC]' -r
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from append" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from append" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from append" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from append" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from append" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from append" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from append" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from append" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from append" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from append" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from show" -s n -l limit -d 'The most turns to print, from the end' -r
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from show" -l fields -d 'Print only these fields of each result: tab-separated, or in the JSON' -r
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from show" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from show" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from show" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from show" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from show" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from show" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from show" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from list" -s n -l limit -d 'The most conversations to print' -r
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from list" -l fields -d 'Print only these fields of each result: tab-separated, or in the JSON' -r
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from list" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from list" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from list" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from list" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from list" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from list" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from list" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from help" -f -a "new" -d 'Start a conversation and print its id'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from help" -f -a "append" -d 'Add a turn to a conversation, open or archived'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from help" -f -a "show" -d 'Print a conversation\'s turns'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from help" -f -a "list" -d 'List your conversations: the open ones, and then the latest first'
complete -c viking -n "__fish_viking_using_subcommand session; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c viking -n "__fish_viking_using_subcommand remember" -l category -d 'profile, preferences, entities, events, cases, patterns, tools, skills, experiences or trajectories' -r
complete -c viking -n "__fish_viking_using_subcommand remember" -l source -d 'Where it comes from' -r
complete -c viking -n "__fish_viking_using_subcommand remember" -l confidence -d 'How sure it is, from 0 to 1 [default: 1]' -r
complete -c viking -n "__fish_viking_using_subcommand remember" -l importance -d 'How much it matters, from 0 to 1 [default: 0.7 for profile and preferences, else 0.5]' -r
complete -c viking -n "__fish_viking_using_subcommand remember" -l tag -d 'A tag; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand remember" -l anchor -d 'Mark it stale once this file, definition or section changes; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand remember" -l supersedes -d 'Retire this memory, whose category is then the default' -r
complete -c viking -n "__fish_viking_using_subcommand remember" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand remember" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand remember" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand remember" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand remember" -l everywhere -d 'Make it hold in every project. A new memory then goes to your personal store'
complete -c viking -n "__fish_viking_using_subcommand remember" -l candidate -d 'Queue it for review, and leave any active value as it is'
complete -c viking -n "__fish_viking_using_subcommand remember" -l dry-run -d 'Say what would be done, and change nothing'
complete -c viking -n "__fish_viking_using_subcommand remember" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand remember" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand remember" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand remember" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand remember" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand remember" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand recall" -l category -d 'Only this category; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand recall" -l term -d 'Only memories with one of these words' -r
complete -c viking -n "__fish_viking_using_subcommand recall" -l tag -d 'Only memories with this tag; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand recall" -s n -l limit -d 'The most memories to print' -r
complete -c viking -n "__fish_viking_using_subcommand recall" -l fields -d 'Print only these fields of each result: tab-separated, or in the JSON' -r
complete -c viking -n "__fish_viking_using_subcommand recall" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand recall" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand recall" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand recall" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand recall" -l include-superseded -d 'List earlier values too, after the active ones'
complete -c viking -n "__fish_viking_using_subcommand recall" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand recall" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand recall" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand recall" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand recall" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand recall" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand reflect" -l answer -d 'Take the answer to that batch, or - for standard input' -r -F
complete -c viking -n "__fish_viking_using_subcommand reflect" -s n -l limit -d 'The most results to list' -r
complete -c viking -n "__fish_viking_using_subcommand reflect" -l fields -d 'Print only these fields of each result: tab-separated, or in the JSON' -r
complete -c viking -n "__fish_viking_using_subcommand reflect" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand reflect" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand reflect" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand reflect" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand reflect" -l dry-run -d 'List the work, or say what --answer or --undo would do, and change nothing'
complete -c viking -n "__fish_viking_using_subcommand reflect" -l print-prompt -d 'Print the next batch for an agent to answer; nothing if there is none'
complete -c viking -n "__fish_viking_using_subcommand reflect" -l undo -d 'Put back what the latest run or answer changed'
complete -c viking -n "__fish_viking_using_subcommand reflect" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand reflect" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand reflect" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand reflect" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand reflect" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand reflect" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand forget" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand forget" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand forget" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand forget" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand forget" -s r -l recursive -d 'Forget every memory in a folder'
complete -c viking -n "__fish_viking_using_subcommand forget" -l dry-run -d 'Say what would be done, and change nothing'
complete -c viking -n "__fish_viking_using_subcommand forget" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand forget" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand forget" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand forget" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand forget" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand forget" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand memory; and not __fish_seen_subcommand_from review pending conflicts promote reject confirm retire share help" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand memory; and not __fish_seen_subcommand_from review pending conflicts promote reject confirm retire share help" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand memory; and not __fish_seen_subcommand_from review pending conflicts promote reject confirm retire share help" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand memory; and not __fish_seen_subcommand_from review pending conflicts promote reject confirm retire share help" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand memory; and not __fish_seen_subcommand_from review pending conflicts promote reject confirm retire share help" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand memory; and not __fish_seen_subcommand_from review pending conflicts promote reject confirm retire share help" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand memory; and not __fish_seen_subcommand_from review pending conflicts promote reject confirm retire share help" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand memory; and not __fish_seen_subcommand_from review pending conflicts promote reject confirm retire share help" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand memory; and not __fish_seen_subcommand_from review pending conflicts promote reject confirm retire share help" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand memory; and not __fish_seen_subcommand_from review pending conflicts promote reject confirm retire share help" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand memory; and not __fish_seen_subcommand_from review pending conflicts promote reject confirm retire share help" -f -a "review" -d 'Go through all that waits for a decision, with the evidence beside each item'
complete -c viking -n "__fish_viking_using_subcommand memory; and not __fish_seen_subcommand_from review pending conflicts promote reject confirm retire share help" -f -a "pending" -d 'List the candidates that wait for review'
complete -c viking -n "__fish_viking_using_subcommand memory; and not __fish_seen_subcommand_from review pending conflicts promote reject confirm retire share help" -f -a "conflicts" -d 'List values that may contradict an active memory, each with that memory'
complete -c viking -n "__fish_viking_using_subcommand memory; and not __fish_seen_subcommand_from review pending conflicts promote reject confirm retire share help" -f -a "promote" -d 'Make candidates active, superseding what they contradict'
complete -c viking -n "__fish_viking_using_subcommand memory; and not __fish_seen_subcommand_from review pending conflicts promote reject confirm retire share help" -f -a "reject" -d 'Drop candidates, so that they are not proposed again'
complete -c viking -n "__fish_viking_using_subcommand memory; and not __fish_seen_subcommand_from review pending conflicts promote reject confirm retire share help" -f -a "confirm" -d 'Say that active memories hold, which raises their rank and renews their anchors'
complete -c viking -n "__fish_viking_using_subcommand memory; and not __fish_seen_subcommand_from review pending conflicts promote reject confirm retire share help" -f -a "retire" -d 'Move active memories that no longer hold to their history'
complete -c viking -n "__fish_viking_using_subcommand memory; and not __fish_seen_subcommand_from review pending conflicts promote reject confirm retire share help" -f -a "share" -d 'Move memories from your personal store into this one, where the team can see them'
complete -c viking -n "__fish_viking_using_subcommand memory; and not __fish_seen_subcommand_from review pending conflicts promote reject confirm retire share help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from review" -s n -l limit -d 'The most to print' -r
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from review" -l fields -d 'Print only these fields of each result: tab-separated, or in the JSON' -r
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from review" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from review" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from review" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from review" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from review" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from review" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from review" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from review" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from review" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from review" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from pending" -s n -l limit -d 'The most to print' -r
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from pending" -l fields -d 'Print only these fields of each result: tab-separated, or in the JSON' -r
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from pending" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from pending" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from pending" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from pending" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from pending" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from pending" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from pending" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from pending" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from pending" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from pending" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from conflicts" -s n -l limit -d 'The most to print' -r
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from conflicts" -l fields -d 'Print only these fields of each result: tab-separated, or in the JSON' -r
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from conflicts" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from conflicts" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from conflicts" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from conflicts" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from conflicts" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from conflicts" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from conflicts" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from conflicts" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from conflicts" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from conflicts" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from promote" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from promote" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from promote" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from promote" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from promote" -l dry-run -d 'Say what would be done, and change nothing'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from promote" -l keep-both -d 'Leave the memory that a candidate seemed to contradict active too'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from promote" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from promote" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from promote" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from promote" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from promote" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from promote" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from reject" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from reject" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from reject" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from reject" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from reject" -l dry-run -d 'Say what would be done, and change nothing'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from reject" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from reject" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from reject" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from reject" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from reject" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from reject" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from confirm" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from confirm" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from confirm" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from confirm" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from confirm" -l dry-run -d 'Say what would be done, and change nothing'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from confirm" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from confirm" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from confirm" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from confirm" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from confirm" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from confirm" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from retire" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from retire" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from retire" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from retire" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from retire" -l dry-run -d 'Say what would be done, and change nothing'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from retire" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from retire" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from retire" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from retire" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from retire" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from retire" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from share" -l to -d 'Move nothing, and print the diff that adds them to this file' -r -F
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from share" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from share" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from share" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from share" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from share" -l dry-run -d 'Say what would be done, and change nothing'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from share" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from share" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from share" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from share" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from share" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from share" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from help" -f -a "review" -d 'Go through all that waits for a decision, with the evidence beside each item'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from help" -f -a "pending" -d 'List the candidates that wait for review'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from help" -f -a "conflicts" -d 'List values that may contradict an active memory, each with that memory'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from help" -f -a "promote" -d 'Make candidates active, superseding what they contradict'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from help" -f -a "reject" -d 'Drop candidates, so that they are not proposed again'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from help" -f -a "confirm" -d 'Say that active memories hold, which raises their rank and renews their anchors'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from help" -f -a "retire" -d 'Move active memories that no longer hold to their history'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from help" -f -a "share" -d 'Move memories from your personal store into this one, where the team can see them'
complete -c viking -n "__fish_viking_using_subcommand memory; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c viking -n "__fish_viking_using_subcommand skill; and not __fish_seen_subcommand_from add list show remove help" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand skill; and not __fish_seen_subcommand_from add list show remove help" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand skill; and not __fish_seen_subcommand_from add list show remove help" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand skill; and not __fish_seen_subcommand_from add list show remove help" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand skill; and not __fish_seen_subcommand_from add list show remove help" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand skill; and not __fish_seen_subcommand_from add list show remove help" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand skill; and not __fish_seen_subcommand_from add list show remove help" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand skill; and not __fish_seen_subcommand_from add list show remove help" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand skill; and not __fish_seen_subcommand_from add list show remove help" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand skill; and not __fish_seen_subcommand_from add list show remove help" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand skill; and not __fish_seen_subcommand_from add list show remove help" -f -a "add" -d 'Copy skills into the store, replacing those of the same name'
complete -c viking -n "__fish_viking_using_subcommand skill; and not __fish_seen_subcommand_from add list show remove help" -f -a "list" -d 'List the skills with their descriptions'
complete -c viking -n "__fish_viking_using_subcommand skill; and not __fish_seen_subcommand_from add list show remove help" -f -a "show" -d 'Print a skill\'s SKILL.md'
complete -c viking -n "__fish_viking_using_subcommand skill; and not __fish_seen_subcommand_from add list show remove help" -f -a "remove" -d 'Remove skills with all their files'
complete -c viking -n "__fish_viking_using_subcommand skill; and not __fish_seen_subcommand_from add list show remove help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from add" -l to -d 'The folder that holds the skills [default: viking://agent/skills]' -r
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from add" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from add" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from add" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from add" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from add" -l dry-run -d 'Say what would be done, and change nothing'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from add" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from add" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from add" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from add" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from add" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from add" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from list" -s n -l limit -d 'The most skills to print' -r
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from list" -l fields -d 'Print only these fields of each result: tab-separated, or in the JSON' -r
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from list" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from list" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from list" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from list" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from list" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from list" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from list" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from list" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from list" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from show" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from show" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from show" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from show" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from show" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from show" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from show" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from show" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from show" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from show" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from remove" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from remove" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from remove" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from remove" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from remove" -l dry-run -d 'Say what would be done, and change nothing'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from remove" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from remove" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from remove" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from remove" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from remove" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from remove" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from help" -f -a "add" -d 'Copy skills into the store, replacing those of the same name'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from help" -f -a "list" -d 'List the skills with their descriptions'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from help" -f -a "show" -d 'Print a skill\'s SKILL.md'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from help" -f -a "remove" -d 'Remove skills with all their files'
complete -c viking -n "__fish_viking_using_subcommand skill; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c viking -n "__fish_viking_using_subcommand init" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand init" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand init" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand init" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand init" -l demo -d 'Fill it with a few invented notes, memories, a session and a skill, to try viking on'
complete -c viking -n "__fish_viking_using_subcommand init" -l force -d 'Put the demo in a folder that is not empty. No file is replaced'
complete -c viking -n "__fish_viking_using_subcommand init" -l dry-run -d 'Say what would be done, and change nothing'
complete -c viking -n "__fish_viking_using_subcommand init" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand init" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand init" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand init" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand init" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand init" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand index" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand index" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand index" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand index" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand index" -l no-vectors -d 'Stop at keywords: download and embed nothing'
complete -c viking -n "__fish_viking_using_subcommand index" -l rebuild -d 'Throw the cache away first, vectors included'
complete -c viking -n "__fish_viking_using_subcommand index" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand index" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand index" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand index" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand index" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand index" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand summarize" -s n -l limit -d 'The most changes to list' -r
complete -c viking -n "__fish_viking_using_subcommand summarize" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand summarize" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand summarize" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand summarize" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand summarize" -l check -d 'Change nothing, and exit with 1 if a sidecar is missing or out of date'
complete -c viking -n "__fish_viking_using_subcommand summarize" -l llm -d 'Have the configured language model summarise each note and folder that has changed'
complete -c viking -n "__fish_viking_using_subcommand summarize" -l dry-run -d 'Say what would be done, and change nothing'
complete -c viking -n "__fish_viking_using_subcommand summarize" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand summarize" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand summarize" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand summarize" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand summarize" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand summarize" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand status" -s n -l limit -d 'The most skipped files to list' -r
complete -c viking -n "__fish_viking_using_subcommand status" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand status" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand status" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand status" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand status" -l skipped -d 'Also list the files that are left out, and why'
complete -c viking -n "__fish_viking_using_subcommand status" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand status" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand status" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand status" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand status" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand status" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand doctor" -s u -l scope -d 'The same as a PATH' -r
complete -c viking -n "__fish_viking_using_subcommand doctor" -l rule -d 'Run only this rule, even if it is off; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand doctor" -l format -d 'How to print the findings' -r -f -a "text\t''
json\t'The same as --json'
github\t'Annotations for GitHub Actions'"
complete -c viking -n "__fish_viking_using_subcommand doctor" -s n -l limit -d 'The most findings to print, errors first [default: all]' -r
complete -c viking -n "__fish_viking_using_subcommand doctor" -l fields -d 'Print only these fields of each result: tab-separated, or in the JSON' -r
complete -c viking -n "__fish_viking_using_subcommand doctor" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand doctor" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand doctor" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand doctor" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand doctor" -l fix -d 'Repair what is safe to: generated sidecars, and links in the wrong letter case. With --staged, only sidecars, which are staged'
complete -c viking -n "__fish_viking_using_subcommand doctor" -l staged -d 'Judge what is being committed: the staged files, and the links that they break'
complete -c viking -n "__fish_viking_using_subcommand doctor" -l llm -d 'Also check that the configured language model answers'
complete -c viking -n "__fish_viking_using_subcommand doctor" -l strict -d 'Exit with 1 on warnings too'
complete -c viking -n "__fish_viking_using_subcommand doctor" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand doctor" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand doctor" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand doctor" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand doctor" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand doctor" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand watch" -s u -l scope -d 'The same as a PATH' -r
complete -c viking -n "__fish_viking_using_subcommand watch" -s n -l limit -d 'Exit after this many changes' -r
complete -c viking -n "__fish_viking_using_subcommand watch" -l poll -d 'Look this often instead of asking the system, as on a network drive' -r
complete -c viking -n "__fish_viking_using_subcommand watch" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand watch" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand watch" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand watch" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand watch" -l no-vectors -d 'Embed nothing'
complete -c viking -n "__fish_viking_using_subcommand watch" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand watch" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand watch" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand watch" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand watch" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand watch" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand setup" -l record -d 'Where hooks record conversations' -r -f -a "personal\t'Your personal store, outside the project'
project\t'The project\'s store, where git can publish them'"
complete -c viking -n "__fish_viking_using_subcommand setup" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand setup" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand setup" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand setup" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand setup" -l remove -d 'Take viking out again, and leave the rest as it is'
complete -c viking -n "__fish_viking_using_subcommand setup" -l print -d 'Print what would be added, and change nothing'
complete -c viking -n "__fish_viking_using_subcommand setup" -l shared -d 'Use the settings that the team shares through git, where the agent also has personal ones'
complete -c viking -n "__fish_viking_using_subcommand setup" -l reflect -d 'Have the agent\'s own model distil memories in the background, under a daily cap on tokens'
complete -c viking -n "__fish_viking_using_subcommand setup" -l dry-run -d 'Say what would be done, and change nothing'
complete -c viking -n "__fish_viking_using_subcommand setup" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand setup" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand setup" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand setup" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand setup" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand setup" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand hook" -l budget -d 'The most tokens to inject at a time. Clients cut what is over about 2,400' -r
complete -c viking -n "__fish_viking_using_subcommand hook" -l deadline -d 'Give up after this long, and go on in the background [default: 3000; 800 at the end]' -r
complete -c viking -n "__fish_viking_using_subcommand hook" -l reflect -d 'Have this client\'s own model reflect on conversations that are over, in the background' -r
complete -c viking -n "__fish_viking_using_subcommand hook" -l background -d 'Do what a handler left. The value is the conversation that has just begun, if one has' -r
complete -c viking -n "__fish_viking_using_subcommand hook" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand hook" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand hook" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand hook" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand hook" -l shared -d 'Record in the project\'s store, where git can publish it'
complete -c viking -n "__fish_viking_using_subcommand hook" -l retry -d 'Read no event; finish every capture that is waiting or has failed'
complete -c viking -n "__fish_viking_using_subcommand hook" -l at-break -d 'With --background: the event was at the start or the end of a conversation'
complete -c viking -n "__fish_viking_using_subcommand hook" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand hook" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand hook" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand hook" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand hook" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand hook" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand mcp" -l http -d 'Serve Streamable HTTP on this port of 127.0.0.1, or on IP:PORT [default: 8737]' -r
complete -c viking -n "__fish_viking_using_subcommand mcp" -l allow-read -d 'Let tools read files in this folder outside the store; may be repeated' -r -F
complete -c viking -n "__fish_viking_using_subcommand mcp" -l allow-host -d 'Accept requests that name this host; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand mcp" -l allow-origin -d 'Accept requests from web pages of this origin; may be repeated' -r
complete -c viking -n "__fish_viking_using_subcommand mcp" -l reflect -d 'On starting, have this client\'s own model reflect on the store in the background' -r
complete -c viking -n "__fish_viking_using_subcommand mcp" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand mcp" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand mcp" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand mcp" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand mcp" -l read-only -d 'Leave out write, add, remember, forget and commit_session'
complete -c viking -n "__fish_viking_using_subcommand mcp" -l allow-fetch -d 'Let the add tool fetch any URL or git repository that this machine can reach'
complete -c viking -n "__fish_viking_using_subcommand mcp" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand mcp" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand mcp" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand mcp" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand mcp" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand mcp" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand completions" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand completions" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand completions" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand completions" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand completions" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand completions" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand completions" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand completions" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand completions" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand completions" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c viking -n "__fish_viking_using_subcommand complete" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand complete" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand complete" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand complete" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand complete" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand complete" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand complete" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand complete" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand complete" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand complete" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand generate" -l root -d 'The store\'s folder [default: the nearest with a viking.toml, else the git work tree, else the current one] [env: VIKING_ROOT]' -r -F
complete -c viking -n "__fish_viking_using_subcommand generate" -l user -d 'Whose memories and sessions are yours [default: from your config, git or your login] [env: VIKING_USER]' -r
complete -c viking -n "__fish_viking_using_subcommand generate" -l agent -d 'Use this agent\'s memories and skills, under agent/ID/' -r
complete -c viking -n "__fish_viking_using_subcommand generate" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c viking -n "__fish_viking_using_subcommand generate" -l personal -d 'Use your personal store'
complete -c viking -n "__fish_viking_using_subcommand generate" -l json -d 'Print one JSON object'
complete -c viking -n "__fish_viking_using_subcommand generate" -l offline -d 'Never use the network'
complete -c viking -n "__fish_viking_using_subcommand generate" -s q -l quiet -d 'Print no progress, hints or warnings'
complete -c viking -n "__fish_viking_using_subcommand generate" -l debug -d 'Say on standard error why a file was skipped, a cache rebuilt or a hook silent [env: VIKING_DEBUG]'
complete -c viking -n "__fish_viking_using_subcommand generate" -s h -l help -d 'Print help'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "ls" -d 'List a folder, with each entry\'s abstract and size in tokens'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "tree" -d 'List a folder and the folders in it, with abstracts'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "find" -d 'Find files and folders by name'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "grep" -d 'Print the lines that hold some text'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "read" -d 'Print files: whole, by lines, by section or at another layer'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "abstract" -d 'Print the abstract (L0) of files or folders: at most 100 tokens each'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "overview" -d 'Print the overview (L1) of files or folders: at most 2,000 tokens each'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "links" -d 'Show what a note or folder links to and what links to it, with the reason for each link'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "write" -d 'Write a file, or a file\'s or folder\'s abstract or overview, from standard input'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "new" -d 'Start a note from the template of its type'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "mv" -d 'Move or rename files and folders, and rewrite the links to and from them'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "rm" -d 'Remove files or folders, and name the links that this breaks'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "link" -d 'Record how one note or folder relates to another'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "unlink" -d 'Remove the relations from one note or folder to another'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "add" -d 'Bring a file, folder, archive, URL or git repository into the store'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "import" -d 'Merge an export, or an OpenViking .ovpack, into the store'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "export" -d 'Write the store, or parts of it, to a tar archive'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "search" -d 'Find the files that answer a question, by keyword and meaning'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "context" -d 'Print the best evidence for a question as one block for a prompt, within a budget'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "eval" -d 'Measure how well the store answers questions whose answers you know'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "commit-session" -d 'Archive a conversation, and remember what lasts of it'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "session" -d 'Build a conversation a turn at a time, and look at those there are'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "remember" -d 'Store one memory'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "recall" -d 'List memories: the most trusted first, or with --term the most relevant, important and recent'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "reflect" -d 'Have a language model distil conversations into memories, and tidy those'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "forget" -d 'Remove a memory with its history, and say where its words still stand'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "memory" -d 'Review candidate memories and conflicts, and share personal ones'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "skill" -d 'Add, list, show and remove agent skills: folders with a SKILL.md'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "init" -d 'Mark a folder as a store'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "index" -d 'Index the store and embed it, downloading the model if need be'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "summarize" -d 'Write each folder\'s .abstract.md and .overview.md'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "status" -d 'Show the store\'s root, its size, and how much of it is embedded'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "doctor" -d 'Check for broken links, secrets, stale summaries and malformed notes'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "watch" -d 'Keep the index, vectors and sidecars current, and print each change'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "setup" -d 'Connect viking to a coding agent, or to git'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "hook" -d 'Handle one hook event of Claude Code or Codex, read from standard input'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "mcp" -d 'Serve the store to agents over the Model Context Protocol'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "completions" -d 'Print a shell\'s completion script'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "complete" -d 'Print the addresses that the last word of a command line may become'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "generate" -d 'Write man/ and completions/ into a folder, for packaging'
complete -c viking -n "__fish_viking_using_subcommand help; and not __fish_seen_subcommand_from ls tree find grep read abstract overview links write new mv rm link unlink add import export search context eval commit-session session remember recall reflect forget memory skill init index summarize status doctor watch setup hook mcp completions complete generate help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c viking -n "__fish_viking_using_subcommand help; and __fish_seen_subcommand_from session" -f -a "new" -d 'Start a conversation and print its id'
complete -c viking -n "__fish_viking_using_subcommand help; and __fish_seen_subcommand_from session" -f -a "append" -d 'Add a turn to a conversation, open or archived'
complete -c viking -n "__fish_viking_using_subcommand help; and __fish_seen_subcommand_from session" -f -a "show" -d 'Print a conversation\'s turns'
complete -c viking -n "__fish_viking_using_subcommand help; and __fish_seen_subcommand_from session" -f -a "list" -d 'List your conversations: the open ones, and then the latest first'
complete -c viking -n "__fish_viking_using_subcommand help; and __fish_seen_subcommand_from memory" -f -a "review" -d 'Go through all that waits for a decision, with the evidence beside each item'
complete -c viking -n "__fish_viking_using_subcommand help; and __fish_seen_subcommand_from memory" -f -a "pending" -d 'List the candidates that wait for review'
complete -c viking -n "__fish_viking_using_subcommand help; and __fish_seen_subcommand_from memory" -f -a "conflicts" -d 'List values that may contradict an active memory, each with that memory'
complete -c viking -n "__fish_viking_using_subcommand help; and __fish_seen_subcommand_from memory" -f -a "promote" -d 'Make candidates active, superseding what they contradict'
complete -c viking -n "__fish_viking_using_subcommand help; and __fish_seen_subcommand_from memory" -f -a "reject" -d 'Drop candidates, so that they are not proposed again'
complete -c viking -n "__fish_viking_using_subcommand help; and __fish_seen_subcommand_from memory" -f -a "confirm" -d 'Say that active memories hold, which raises their rank and renews their anchors'
complete -c viking -n "__fish_viking_using_subcommand help; and __fish_seen_subcommand_from memory" -f -a "retire" -d 'Move active memories that no longer hold to their history'
complete -c viking -n "__fish_viking_using_subcommand help; and __fish_seen_subcommand_from memory" -f -a "share" -d 'Move memories from your personal store into this one, where the team can see them'
complete -c viking -n "__fish_viking_using_subcommand help; and __fish_seen_subcommand_from skill" -f -a "add" -d 'Copy skills into the store, replacing those of the same name'
complete -c viking -n "__fish_viking_using_subcommand help; and __fish_seen_subcommand_from skill" -f -a "list" -d 'List the skills with their descriptions'
complete -c viking -n "__fish_viking_using_subcommand help; and __fish_seen_subcommand_from skill" -f -a "show" -d 'Print a skill\'s SKILL.md'
complete -c viking -n "__fish_viking_using_subcommand help; and __fish_seen_subcommand_from skill" -f -a "remove" -d 'Remove skills with all their files'
