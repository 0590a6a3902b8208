//! The input as the output repeats it, and the level of theory that it names.

use catlens_chem::calculation::{Level, Series, Step};

use crate::logs::fields::{after, fields, first_line, leading_integer, lines, number};
use crate::logs::index::Part;
use crate::logs::level::{self, is_basis, is_method};

headings! {
    BASIS = "Your calculation utilizes the basis:",
    EXCHANGE = "Exchange Functional    Exchange",
    CORRELATION = "Correlation Functional Correlation",
    RELAXED_SCAN = "RELAXED SURFACE SCAN",
    RIGID_SCAN = "TRAJECTORY STEP",
}

const DISPERSIONS: [&str; 8] = ["D2", "D3", "D3BJ", "D3ZERO", "D3TZ", "D4", "NL", "SCNL"];

/// The input of one job.
#[derive(Default)]
pub struct Input {
    /// The lines that open with `!`, as given.
    pub keywords: String,
    /// Those keywords in upper case.
    words: Vec<String>,
    /// The other lines in upper case, without comments.
    blocks: String,
}

impl Input {
    /// The jobs in the first run of lines such as `| 12> ! Opt`. The steps of a compound job
    /// follow the input that they share.
    pub fn jobs(text: &str) -> Vec<Self> {
        let Some(start) = memchr::memmem::find(text.as_bytes(), b"|  1>") else { return vec![] };
        let mut jobs = vec![Self::default()];
        let echo = lines(&text[start..]).take_while(|line| !line.starts_with("===="));
        for line in echo.filter_map(|l| leading_integer(l.strip_prefix('|')?)?.1.strip_prefix('>'))
        {
            let line = line.split('#').next().unwrap_or_default().trim();
            let upper = line.to_uppercase();
            let job = jobs.last_mut().expect("there is a first job");
            if let Some(keywords) = line.strip_prefix('!') {
                job.keywords = format!("{} {}", job.keywords, keywords.trim()).trim().into();
                job.words.extend(upper[1..].split_whitespace().map(str::to_owned));
            } else if level::begins_with_any(&upper, "$NEW_JOB NEW_STEP NEWSTEP") {
                jobs.push(Self::default());
            } else {
                job.blocks.extend([&upper, "\n"]);
            }
        }
        jobs
    }

    /// A compound step's input as it repeats it, or else as `announced`, with the shared keywords.
    pub fn of_compound_step(text: &str, announced: Self, shared: &Self) -> Self {
        let repeated = Self::jobs(text).pop().filter(|input| !input.words.is_empty());
        let mut input = repeated.unwrap_or(announced);
        input.words.extend_from_slice(&shared.words);
        input
    }

    /// The level. What a `$new_job` does not name, it keeps from the job before.
    pub fn level(&self, job: Part, previous: Option<&Step>) -> Level {
        let previous = previous.map(|step| step.level.clone()).unwrap_or_default();
        let inherited = previous.method.trim_start_matches(super::EXCITED).to_owned();
        let inherited = Some(inherited).filter(|method| !method.is_empty());
        let dispersion = self.word(|word| DISPERSIONS.contains(&word));
        // ORCA's plain D3 has Becke–Johnson damping; Gaussian's has none.
        let dispersion = dispersion.map(|word| match word {
            "D3" => "D3BJ",
            "D3ZERO" => "D3",
            other => other,
        });
        // `! HF RI-MP2` names the reference too.
        let correlated = self.word(|word| is_method(word) && word != "HF");
        let method = match correlated.or(self.word(is_method)) {
            Some(name) => level::method(name, dispersion),
            None => inherited.unwrap_or_else(|| level::method(&printed_method(job), dispersion)),
        };
        let named = self.word(|word| is_basis(word) && !word.contains('/'));
        let printed = job.first(BASIS).and_then(|rest| first_line(rest).split_whitespace().next());
        let basis = match named.or(printed) {
            _ if method.ends_with("-3c") || method.contains("GFN") => String::new(),
            Some(name) => level::basis(&name.to_uppercase()),
            None => previous.basis,
        };
        Level { method, basis, solvent: self.solvent().unwrap_or(previous.solvent) }
    }

    pub fn optimises(&self) -> bool {
        let is_search = |word: &str| (word.ends_with("OPT") && word != "EXTOPT") || word == "OPTH";
        self.seeks_saddle() || self.word(is_search).is_some()
    }

    pub fn seeks_saddle(&self) -> bool {
        let names = ["OPTTS", "SCANTS", "NEB-TS"];
        self.word(|word| names.iter().any(|name| word.contains(name))).is_some()
            || self.setting("TS_SEARCH").is_some()
    }

    /// `ScanTS` and `NEB-TS` end in a search for the saddle, so they are no series.
    pub fn series(&self, job: Part) -> Option<Series> {
        let has = |name| self.word(|word| word.split('-').any(|part| part == name)).is_some();
        if has("IRC") || (has("NEB") && !has("TS")) {
            Some(Series::ReactionPath)
        } else if (job.has(RELAXED_SCAN) && !has("SCANTS")) || job.has(RIGID_SCAN) {
            Some(Series::Scan)
        } else {
            has("MD").then_some(Series::Dynamics)
        }
    }

    /// From the line `* xyz 0 1`.
    pub fn charge_and_multiplicity(&self) -> Option<(f64, f64)> {
        let mut words = fields(lines(&self.blocks).find_map(|line| line.strip_prefix('*'))?);
        Some((number(words.nth(1)?)?, number(words.next()?)?))
    }

    fn solvent(&self) -> Option<String> {
        if let Some(solvent) = self.setting("SMDSOLVENT") {
            return Some(level::solvent("SMD", solvent));
        }
        ["SMD", "CPCMC", "CPCM", "ALPB", "DDCOSMO", "CPCMX"].iter().find_map(|model| {
            let solvent = match &self.word(|word| word.starts_with(model))?[model.len()..] {
                "" => self.setting("EPSILON").map_or("conductor".into(), |e| format!("ε = {e}")),
                name => name.trim_matches(['(', ')']).into(),
            };
            // `%cpcm smd true end` takes its solvent from the keyword.
            let model = if self.setting("SMD") == Some("TRUE") { "SMD" } else { model };
            Some(level::solvent(model, &solvent))
        })
    }

    fn word(&self, is_wanted: impl Fn(&str) -> bool) -> Option<&str> {
        self.words.iter().map(String::as_str).find(|word| is_wanted(word))
    }

    /// The value of a setting in a block such as `%cpcm`.
    fn setting(&self, name: &str) -> Option<&str> {
        let rest = first_line(after(&self.blocks, name)?).trim_start_matches([' ', '=']);
        rest.strip_prefix('"').map_or(rest.split(' ').next(), |quoted| quoted.split('"').next())
    }
}

/// The functional's two halves, for one that is built in `%method` or that we do not know.
fn printed_method(job: Part) -> String {
    let half = |heading| fields(first_line(job.first(heading)?)).nth(1);
    match (half(EXCHANGE), half(CORRELATION)) {
        (Some(exchange), Some(correlation)) => format!("{exchange}+{correlation}").to_uppercase(),
        _ if job.has(super::CHARGE) => "HF".into(),
        _ => String::new(),
    }
}
