//! Sentences as they are set on a page. They are written for a terminal too, with names in backticks.

use askama::Template;

#[derive(Template)]
#[template(path = "prose.html")]
pub struct Prose {
    pieces: Vec<Piece>,
}

#[derive(Debug, PartialEq)]
enum Piece {
    Plain(String),
    Name(String),
    Flag(String),
}

/// Sets names and flags apart, and keeps a percent sign on the line of its number.
pub fn prose(text: &str) -> Prose {
    let (mut pieces, mut rest) = (Vec::new(), text);
    while let Some([before, name, after]) = first_name(rest) {
        pieces.extend(with_flags(before));
        pieces.push(Piece::Name(name.into()));
        rest = after;
    }
    pieces.extend(with_flags(rest));
    Prose { pieces }
}

/// Splits a text around its first name. A backtick within a word, as a prime, is left alone.
fn first_name(text: &str) -> Option<[&str; 3]> {
    let ticks = || text.match_indices('`').map(|(at, _)| at);
    let start = ticks().find(|&at| at == 0 || text[..at].ends_with([' ', '(']))?;
    let ends_word =
        |at: usize| text[at + 1..].chars().next().is_none_or(|next| " .,:;)".contains(next));
    let end = ticks().find(|&at| at > start && ends_word(at))?;
    Some([&text[..start], &text[start + 1..end], &text[end + 1..]])
}

/// Lets an equation wrap only before a sign.
pub fn formula(text: &str) -> String {
    let joined = text.replace(' ', "\u{a0}");
    ['=', '+', '−'].iter().fold(joined, |text, sign| {
        text.replace(&format!("\u{a0}{sign}\u{a0}"), &format!(" {sign}\u{a0}"))
    })
}

fn with_flags(text: &str) -> Vec<Piece> {
    let plain = |text: &str| Piece::Plain(text.replace(" %", "\u{a0}%"));
    let (mut pieces, mut done) = (Vec::new(), 0);
    for (start, _) in text.match_indices("--") {
        let mut word = text[start..].split(|c: char| c != '-' && !c.is_ascii_lowercase());
        let flag = word.next().unwrap_or_default();
        if !flag.ends_with('-') && (start == 0 || text[..start].ends_with([' ', '('])) {
            pieces.extend([plain(&text[done..start]), Piece::Flag(flag.into())]);
            done = start + flag.len();
        }
    }
    pieces.push(plain(&text[done..]));
    pieces
}

#[cfg(test)]
mod tests {
    use super::{formula, prose};

    #[test]
    fn a_term_stays_on_one_line() {
        assert_eq!(formula("y = 1 − 2 B1").replace('\u{a0}', "~"), "y =~1 −~2~B1");
    }

    #[test]
    fn names_and_flags_are_set_apart_and_stay_text() {
        for (text, html) in [
            ("`<b>` has 5 %", "<code>&#60;b&#62;</code> has 5\u{a0}%"),
            ("see --max-terms.", r#"see <code class="flag">--max-terms</code>."#),
            ("2,2`-bipy, `4,4`-dtbpy`.", "2,2`-bipy, <code>4,4`-dtbpy</code>."),
            ("L`1 and a--b ---- c", "L`1 and a--b ---- c"),
        ] {
            assert_eq!(prose(text).to_string(), html);
        }
    }
}
