//! Choosing a dictionary of phrases, and writing spans with it.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::spans::{Band, Span};
use crate::endgame::Value;
use crate::endgame::phrases::{Dictionary, Phrase, Run};

const PHRASES: usize = 256;
const TRAINING_ROUNDS: usize = 16;
const NEW_PHRASES_A_ROUND: usize = 24;

/// Finds the longest phrase of a dictionary that fits.
pub struct Encoder {
    phrases: Vec<Phrase>,
    /// By the head's value and the tail's; the longest first.
    choices: [[Vec<Choice>; 3]; 3],
}

#[derive(Clone, Copy)]
struct Choice {
    length: u32,
    head_length: u32,
    byte: u8,
}

impl Encoder {
    /// Starts with plain runs, and round by round swaps rare phrases for frequent pairs of phrases.
    pub fn trained_on(sample: &[Band]) -> Self {
        let runs = Value::ALL.iter().flat_map(|&value| (0..16).map(move |bits| Run { value, length: 1 << bits }));
        let mut encoder = Self::new(runs.map(plain).collect());
        for _ in 0..TRAINING_ROUNDS {
            encoder = encoder.improved(&Vec::from_iter(sample.iter().flat_map(|band| encoder.encode(band))));
        }
        encoder
    }

    fn new(phrases: Vec<Phrase>) -> Self {
        let mut choices: [[Vec<Choice>; 3]; 3] = Default::default();
        for (byte, Phrase { head, tail }) in (0..=u8::MAX).zip(&phrases) {
            let choice = Choice { length: head.length + tail.length, head_length: head.length, byte };
            choices[head.value as usize][tail.value as usize].push(choice);
        }
        choices.iter_mut().flatten().for_each(|choices| choices.sort_by_key(|choice| Reverse(choice.length)));
        Self { phrases, choices }
    }

    /// `bytes` is what this encoder made of the sample.
    fn improved(&self, bytes: &[u8]) -> Self {
        let mut uses = vec![0_u32; PHRASES];
        let mut pair_uses = vec![0_u32; PHRASES * PHRASES];
        bytes.iter().for_each(|&byte| uses[usize::from(byte)] += 1);
        bytes.windows(2).for_each(|pair| pair_uses[usize::from(pair[0]) * PHRASES + usize::from(pair[1])] += 1);

        let mut gains = HashMap::new();
        for (pair, &count) in pair_uses.iter().enumerate().filter(|&(_, &count)| count > 0) {
            let phrase = joined(self.phrases[pair / PHRASES], self.phrases[pair % PHRASES]);
            if let Some(phrase) = phrase.filter(|phrase| !self.phrases.contains(phrase)) {
                *gains.entry(phrase).or_insert(0) += count;
            }
        }
        let mut ranked = Vec::from_iter(gains.into_iter().map(|(phrase, gain)| (Reverse(gain), phrase)));
        ranked.sort();
        ranked.truncate(NEW_PHRASES_A_ROUND);
        let worth = |phrase: Phrase, uses: u32| if is_essential(phrase) { u32::MAX } else { uses };
        ranked.extend(self.phrases.iter().zip(uses).map(|(&phrase, uses)| (Reverse(worth(phrase, uses)), phrase)));
        ranked.sort();
        Self::new(ranked.into_iter().map(|(_, phrase)| phrase).take(PHRASES).collect())
    }

    /// Bytes that have no phrase stand for the first.
    pub fn dictionary(&self) -> Dictionary {
        std::array::from_fn(|byte| *self.phrases.get(byte).unwrap_or(&self.phrases[0]))
    }

    /// Phrases that cover the band exactly.
    pub fn encode(&self, band: &[Span]) -> Vec<u8> {
        let (mut bytes, mut position) = (Vec::new(), 0);
        for (number, &span) in band.iter().enumerate() {
            while position < span.end {
                let across = band.get(number + 1).and_then(|&next| self.across(position, span, next));
                let within = self.fitting(span, span, position).first().copied();
                let choice = within.into_iter().chain(across).max_by_key(|choice| choice.length);
                let Choice { length, byte, .. } = choice.expect("a run of one is in every dictionary");
                bytes.push(byte);
                position += length;
            }
        }
        bytes
    }

    /// The longest phrase whose head finishes `span` and whose tail lies in `next`.
    fn across(&self, position: u32, span: Span, next: Span) -> Option<Choice> {
        let head_lengths = span.end - position..=span.limit - position;
        let long_enough =
            self.fitting(span, next, position).iter().take_while(|choice| choice.length > *head_lengths.start());
        long_enough.copied().find(|choice| head_lengths.contains(&choice.head_length))
    }

    /// The phrases with the values of `head` and `tail` that do not run past `tail`.
    fn fitting(&self, head: Span, tail: Span, position: u32) -> &[Choice] {
        let choices = &self.choices[head.value as usize][tail.value as usize];
        &choices[choices.partition_point(|choice| choice.length > tail.limit - position)..]
    }
}

fn plain(run: Run) -> Phrase {
    Phrase { head: run, tail: Run { length: 0, ..run } }
}

/// Runs of 1, 16, 256 and so on always stay, so that what the sample lacks can be written too.
fn is_essential(Phrase { head, tail }: Phrase) -> bool {
    tail.length == 0 && [1, 16, 256, 4096].contains(&head.length)
}

/// One phrase for two, if together they change value at most once.
fn joined(first: Phrase, second: Phrase) -> Option<Phrase> {
    let mut phrase = plain(first.head);
    for run in [first.tail, second.head, second.tail] {
        if phrase.tail.length == 0 && run.value == phrase.head.value {
            phrase.head.length += run.length;
        } else if phrase.tail.length == 0 || run.value == phrase.tail.value {
            phrase.tail = Run { length: phrase.tail.length + run.length, ..run };
        } else {
            return None;
        }
    }
    Some(phrase)
}
