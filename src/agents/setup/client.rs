//! Where each coding agent keeps a project's settings and skills.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Client {
    Claude,
    Codex,
    OpenCode,
    Cursor,
    Zed,
}

/// How a client reaches viking.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Link {
    Hooks,
    /// A server, listed under this key.
    Mcp(&'static str),
}

impl std::str::FromStr for Client {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|client| client.name() == name);
        known.ok_or_else(|| format!("expected one of {}", Self::ALL.map(Self::name).join(", ")))
    }
}

impl Client {
    pub(super) const ALL: [Self; 5] =
        [Self::Claude, Self::Codex, Self::OpenCode, Self::Cursor, Self::Zed];

    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::OpenCode => "opencode",
            Self::Cursor => "cursor",
            Self::Zed => "zed",
        }
    }

    /// Whether it runs `viking hook`, and so has its conversations recorded.
    pub fn has_hooks(self) -> bool {
        self.link() == Link::Hooks
    }

    pub(super) fn link(self) -> Link {
        match self {
            Self::Claude | Self::Codex => Link::Hooks,
            Self::OpenCode => Link::Mcp("mcp"),
            Self::Cursor => Link::Mcp("mcpServers"),
            Self::Zed => Link::Mcp("context_servers"),
        }
    }

    /// The names that its settings may have. The first is for a new file.
    pub(super) fn shared_settings(self) -> &'static [&'static str] {
        match self {
            Self::Claude => &[".claude/settings.json"],
            Self::Codex => &[".codex/hooks.json"],
            Self::OpenCode => &["opencode.json", "opencode.jsonc"],
            Self::Cursor => &[".cursor/mcp.json"],
            Self::Zed => &[".zed/settings.json"],
        }
    }

    pub(super) fn personal_settings(self) -> Option<&'static str> {
        (self == Self::Claude).then_some(".claude/settings.local.json")
    }

    pub(super) fn allows_comments(self) -> bool {
        !self.has_hooks()
    }

    pub(super) fn skill(self) -> &'static str {
        match self {
            Self::Claude => ".claude/skills/viking/SKILL.md",
            Self::Codex | Self::Zed => ".agents/skills/viking/SKILL.md",
            Self::OpenCode => ".opencode/skills/viking/SKILL.md",
            Self::Cursor => ".cursor/skills/viking/SKILL.md",
        }
    }
}
