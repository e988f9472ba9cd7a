//! Round brackets, which hold a variation or, in older files, a note.

use super::record::Item;

#[derive(Default)]
pub struct Brackets {
    /// Those that are open, the innermost last.
    pub pairs: Vec<Pair>,
    /// All that has stood in brackets, since a note is kept as it was written.
    text: String,
}

#[derive(Default)]
pub struct Pair {
    pub line: u64,
    pub items: Vec<Item>,
    /// The index of the first word of prose among the items.
    pub prose: Option<usize>,
    /// Its place in `Brackets::text`.
    start: usize,
}

impl Brackets {
    pub fn open(&mut self, line: u64) {
        self.pairs.push(Pair { line, start: self.text.len(), ..Pair::default() });
    }

    pub fn remember(&mut self, token: &str, follows_space: bool) {
        self.text.extend([if follows_space && token != ")" { " " } else { "" }, token]);
    }

    /// A variation starts with its moves, and may end with a remark if there are several. All else is a note.
    pub fn close(&mut self) -> Option<Item> {
        let Pair { items, prose, start, .. } = self.pairs.pop()?;
        let moves =
            |items: &[Item]| items.iter().filter(|item| matches!(item, Item::Move(_) | Item::Setup { .. })).count();
        let (before, after) = items.split_at(prose.unwrap_or(items.len()));
        let is_variation = moves(before) > usize::from(prose.is_some()) && moves(after) == 0;
        let text = &self.text[start..];
        Some(if is_variation { Item::Variation(items) } else { Item::comment(text.strip_suffix(')').unwrap_or(text)) })
    }
}
