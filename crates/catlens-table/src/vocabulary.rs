//! What a column's name says about it.

use crate::TargetKind;

/// A column's name as lower-case words: `ΔΔG‡ (kcal/mol)` is `ddg`, `kcal`, `mol`.
pub(crate) struct Words(Vec<String>);

/// Things that chemists number, so that a column of whole numbers named so holds labels.
const NUMBERED: &[&str] = &[
    "batch",
    "cat",
    "cmpd",
    "eln",
    "lig",
    "lot",
    "rep",
    "replicate",
    "serial",
    "sr",
    "catalyst",
    "compound",
    "entry",
    "exp",
    "experiment",
    "ligand",
    "paper",
    "plate",
    "publication",
    "reaction",
    "ref",
    "reference",
    "run",
    "rxn",
    "sample",
    "substrate",
];
/// What a reaction is made of.
const COMPONENTS: &str = "acid activator additive alcohol aldehyde alkene alkyne amine anion atmosphere base \
    boronate cat catalyst cocatalyst cosolvent counterion electrophile halide imine initiator ketone lig \
    ligand metal nuc nucleophile olefin oxidant partner photocatalyst precatalyst precursor promoter \
    reactant reagent reductant salt solv solvent source substrate";
/// Words for a position in a list.
const NUMBER: &[&str] = &["", "code", "idx", "index", "no", "nr", "num", "number"];

impl Words {
    pub fn of(name: &str) -> Self {
        // Words also end where a capital follows a small letter, or a digit a letter.
        let (name, mut spaced) = (name.replace(['Δ', '∆'], "d"), String::new());
        for (previous, next) in [' '].into_iter().chain(name.chars()).zip(name.chars()) {
            let is_new = previous.is_lowercase() && next.is_uppercase()
                || previous.is_alphabetic() && next.is_ascii_digit();
            spaced.extend(is_new.then_some(' ').into_iter().chain([next]));
        }
        let mut name = spaced.to_lowercase().replace('%', " % ").replace('℃', " c");
        for dotted in ["e.e", "d.e", "e.r", "d.r", "r.r"] {
            name = name.replace(dotted, &dotted.replace('.', ""));
        }
        let words = name.split(|c: char| !c.is_alphanumeric() && c != '%');
        Self(words.filter(|word| !word.is_empty()).map(str::to_owned).collect())
    }

    pub fn has(&self, any: &[&str]) -> bool {
        self.0.iter().any(|word| any.contains(&word.as_str()))
    }

    /// Whether the words, joined by spaces, are one of `phrases`.
    fn is(&self, phrases: &[&str]) -> bool {
        phrases.contains(&self.0.join(" ").as_str())
    }

    /// The kind of result that the name announces.
    pub fn kind(&self) -> TargetKind {
        let joined = self.0.concat();
        let is_share = self.has(&["%", "percent"])
            && (joined.contains("selectivity") || self.is_only(&["z", "e", "major", "minor"]));
        if joined.contains("ddg") || joined.contains("deltadeltag") {
            match self.has(&["cal", "j", "hartree", "au", "ev", "rt"]) {
                _ if joined.contains("kj") => TargetKind::DdgKj,
                true if !joined.contains("kcal") => TargetKind::Plain,
                _ => TargetKind::Ddg,
            }
        } else if self.has(&["ln", "log", "logit"]) {
            TargetKind::Plain
        } else if self.has(&["ee"]) || joined.contains("ericexcess") || self.is_only(&["de"]) {
            TargetKind::Ee
        } else if self.has(&["er", "dr", "rr"])
            || joined.contains("ericratio")
            || self.is(&["e z", "z e", "b l", "l b"])
        {
            if self.has(&["%", "major"]) { TargetKind::PercentMajor } else { TargetKind::Er }
        } else if joined.contains("yield") || self.has(&["yld", "conversion", "conv"]) {
            TargetKind::Yield
        } else if is_share {
            TargetKind::PercentMajor
        } else {
            TargetKind::Plain
        }
    }

    /// Whether it names something measured after the reaction.
    pub fn is_response(&self) -> bool {
        let joined = self.0.concat();
        let is_geometry = self.has(&["å", "angle", "radius", "length", "distance", "dist"]);
        let is_outcome =
            self.has(&[
                "ee",
                "er",
                "ton",
                "tof",
                "kobs",
                "krel",
                "lcap",
                "rsm",
                "recovered",
                "outcome",
            ]) || ["yield", "selectivity", "ddg"].iter().any(|word| joined.contains(word))
                || self.is_only(&["rate", "es", "major", "minor"])
                || self.is(&["s factor", "k rel", "k obs", "α d", "product %", "sm %"]);
        (is_outcome || self.kind() != TargetKind::Plain) && !is_geometry
    }

    /// Whether it has one of `words`, and besides only numbers and words that qualify a result.
    fn is_only(&self, words: &[&str]) -> bool {
        let qualifiers =
            ["%", "percent", "area", "isomer", "product", "initial", "nmr", "gc", "hplc"];
        let fits = |word: &String| {
            [words, &qualifiers].concat().contains(&word.as_str()) || word.parse::<u8>().is_ok()
        };
        self.has(words) && self.0.iter().all(fits)
    }

    /// Whether it names a part of a reaction, such as `Base` or `Pd source`, and not its batch.
    pub fn is_component(&self) -> bool {
        self.has(&Vec::from_iter(COMPONENTS.split(' ')))
            && !self.has(&["batch", "bottle", "lot", "supplier", "data", "literature"])
            && !self.is(&["source"])
    }

    /// Whether it names an id, whatever the column holds.
    pub fn is_id(&self) -> bool {
        let ends = [self.0.first(), self.0.last()];
        ends.into_iter().flatten().any(|word| word == "id")
            || self.has(&["cas", "cid"])
            || self.is(&["name"])
    }

    /// Whether whole numbers under this name are labels. `others` are the table's other names, so
    /// that `additive_number` beside `additive` is one, and `coordination_number` is not.
    pub fn is_numbering(&self, others: &[Words]) -> bool {
        let (stem, last) = match self.0.split_last() {
            Some((last, stem)) if NUMBER.contains(&last.as_str()) => (stem, true),
            _ => (self.0.as_slice(), false),
        };
        match stem {
            [] => true,
            [word] if NUMBERED.contains(&word.as_str()) => true,
            [word, _] if word == "unnamed" => true,
            _ => last && others.iter().any(|other| other.0 == stem),
        }
    }

    /// Whether it records where, when or how long rather than what.
    pub fn is_bookkeeping(&self) -> bool {
        let places = [
            "row",
            "col",
            "column",
            "well",
            "vial",
            "well position",
            "plate row",
            "plate column",
            "plate col",
            "page",
        ];
        let counts = self.has(&["conformers", "confs", "nconf", "nconfs", "conf", "conformer"])
            && (self.has(&["number", "n", "num", "count", "total"]) || self.0.len() == 1);
        let clocks = self.has(&["time", "hours", "seconds"])
            && self.has(&["all", "cpu", "wall", "job", "calc"]);
        let jobs = [
            "date",
            "timestamp",
            "notebook",
            "walltime",
            "cputime",
            "runtime",
            "job",
            "jobid",
            "nproc",
        ];
        self.is(&places) || counts || clocks || self.has(&jobs)
    }

    /// Whether it names a molecule's electronic state.
    pub fn is_state(&self) -> bool {
        self.has(&["charge", "spin", "multiplicity", "mult", "oxidation", "uhf"])
    }

    /// Whether it names free text.
    pub fn is_remark(&self) -> bool {
        self.has(&["note", "notes", "comment", "comments", "remark", "remarks", "observations"])
    }

    /// Whether it names the column that says which rows train and which test.
    pub fn is_split(&self) -> bool {
        self.has(&["set", "split", "subset", "dataset", "partition", "train", "training", "test"])
    }

    /// How surely it names the reaction's temperature: 0 for not, up to 2. A lone `t` is as often a
    /// time, so it needs a capital or a unit.
    pub fn as_temperature(&self, name: &str) -> u8 {
        let filler = [
            "c", "k", "f", "o", "oc", "º", "ºc", "deg", "degc", "celsius", "kelvin", "in",
            "reaction", "rxn", "bath",
        ];
        let rest: Vec<&str> =
            self.0.iter().map(String::as_str).filter(|word| !filler.contains(word)).collect();
        match rest[..] {
            ["temp" | "temperature"] => 2,
            ["t"] if self.0.len() > 1 => 2,
            ["t"] => u8::from(name == "T"),
            _ => 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_announce_their_kind() {
        for (name, kind) in [
            ("ΔΔG‡ (kcal/mol)", TargetKind::Ddg),
            ("rr_ddg", TargetKind::Ddg),
            ("e.e. [%]", TargetKind::Ee),
            ("%ee", TargetKind::Ee),
            ("d.r.", TargetKind::Er),
            ("selectivity (%Z)", TargetKind::PercentMajor),
            ("NMR Yield", TargetKind::Yield),
            ("ln(er)", TargetKind::Plain),
            ("dE (kcal/mol)", TargetKind::Plain),
            ("%Vbur", TargetKind::Plain),
            ("free energy", TargetKind::Plain),
            ("dE", TargetKind::Plain),
            ("%Vbur (E)", TargetKind::Plain),
            ("ddG (cal/mol)", TargetKind::Plain),
            ("ΔΔG (kJ/mol)", TargetKind::DdgKj),
            ("NMRyield2", TargetKind::Yield),
            ("eeR", TargetKind::Ee),
        ] {
            assert_eq!(Words::of(name).kind(), kind, "{name}");
        }
    }

    #[test]
    fn numbering_is_told_from_counting() {
        let others = [Words::of("aryl_halide")];
        let numbering = |name| Words::of(name).is_numbering(&others);
        assert!(
            ["Entry", "#", "ligand no.", "aryl_halide_number", "Unnamed: 0"]
                .into_iter()
                .all(numbering)
        );
        assert!(
            !["coordination number", "catalyst (mol%)", "ring size"].into_iter().any(numbering)
        );
    }

    #[test]
    fn temperature_is_told_from_time() {
        let temperature = |name| Words::of(name).as_temperature(name) > 0;
        assert!(
            ["T", "T (°C)", "t / K", "Temp", "TempC", "T(℃)", "bath temp (°F)"]
                .into_iter()
                .all(temperature)
        );
        assert!(!["t", "t (h)", "T (h)", "melting temperature"].into_iter().any(temperature));
    }
}
