//! What a line from an engine says.

use super::dialect::Dialect;
use crate::protocol::hub::syntax::Arguments;

pub enum Reply<'a> {
    Name(String),
    /// An option's name, and in Hub the values that it can take.
    Option(&'a str, &'a str),
    /// The end of the answer to a greeting.
    Greeted(Dialect),
    Pong,
    /// Hub's answer to `init`.
    Ready,
    Error(&'a str),
    Info(&'a str),
    HubInfo(Arguments<'a>),
    /// As it was written; `None` if the engine says that it has no move.
    Move(Option<&'a str>),
    Other,
}

impl<'a> Reply<'a> {
    pub fn read(line: &'a str, dialect: Dialect) -> Self {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        let reply = if dialect == Dialect::Hub { Self::read_hub(word, rest) } else { Self::read_uci(word, rest) };
        reply.unwrap_or(Self::Other)
    }

    /// For as long as the dialect is unknown. No line means one thing in UCI and another in Hub.
    pub fn read_any(line: &'a str) -> Self {
        match Self::read(line, Dialect::Uci) {
            Self::Other => Self::read(line, Dialect::Hub),
            reply => reply,
        }
    }

    fn read_uci(word: &str, rest: &'a str) -> Option<Self> {
        Some(match word {
            "id" => Self::Name(rest.strip_prefix("name ")?.to_owned()),
            "option" => Self::Option(rest.strip_prefix("name ")?.split(" type ").next()?.trim(), ""),
            "uciok" => Self::Greeted(Dialect::Uci),
            "ugiok" => Self::Greeted(Dialect::Ugi),
            "readyok" => Self::Pong,
            "info" => rest.strip_prefix("string error:").map_or(Self::Info(rest), |cause| Self::Error(cause.trim())),
            "bestmove" => Self::Move(rest.split_whitespace().next().or(Some("")).filter(|&text| text != "(none)")),
            _ => return None,
        })
    }

    fn read_hub(word: &str, rest: &'a str) -> Option<Self> {
        let arguments = Arguments::read(rest.trim()).ok();
        let get = |name| arguments.as_ref()?.get(name);
        Some(match word {
            "id" => Self::Name(format!("{} {}", get("name")?, get("version").unwrap_or_default())),
            "param" => Self::Option(get("name")?, get("values").unwrap_or_default()),
            "wait" if rest.is_empty() => Self::Greeted(Dialect::Hub),
            "pong" => Self::Pong,
            "ready" => Self::Ready,
            "error" => Self::Error(get("message").unwrap_or(rest)),
            "info" => Self::HubInfo(arguments?),
            "done" => Self::Move(get("move").or(Some(rest)).filter(|&text| text != "none")),
            _ => return None,
        })
    }
}
