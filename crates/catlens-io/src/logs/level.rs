//! Telling methods and basis sets from other keywords, and giving each one spelling.
//!
//! All keywords come in upper case.

/// How the names of methods begin.
const METHODS: &str = "HF MP2 MP3 MP4 MP5 CCD CCSD QCISD CID CIS CASSCF NEVPT2 DLPNO- RI-MP2 SCS- \
    RI-SCS RI-B2 B1 B2 B3 B9 BP BLYP BHAND BHLYP BMK BVP PBE RPBE REVPBE REVTPSS REVDSD TPSS M05 \
    M06 M08 M11 MN1 N12 WB97 WB2 WR2SCAN CAM- LC- MPW PW6 PW9 PWP O3LYP OLYP OPBE X3LYP XLYP APF \
    HSE SVWN LSDA SOGGA HCTH THCTH R2SCAN SCANFUNC DSD AM1 PM3 PM6 PM7 DFTB GFN XTB NATIVE- CBS- \
    G3 G4 UFF AMBER ONIOM RIMP2 OO-RI SOS- SCS/ CASPT2 SC-NEVPT2 EOM- STEOM- CC2 ADC2";

/// How the names of basis sets begin.
const BASES: &str = "STO- 3-21 4-31 6-21 6-31 DEF2 DEF- MA- DHF- CC-P AUG- JUL- JUN- MAY- APR- \
    LANL SDD SV TZV QZV DGDZVP DGTZVP D95 CEP- MIDI MINIX EPR- IGLO PC- PCSEG PCSSEG PCJ X2C- ZORA- \
    DKH- SARC- ANO- UGBS CBSB";

const METHOD_NAMES: [(&str, &str); 14] = [
    ("PBE1PBE", "PBE0"),
    ("PBEPBE", "PBE"),
    ("TPSSTPSS", "TPSS"),
    ("M052X", "M05-2X"),
    ("M062X", "M06-2X"),
    ("M06L", "M06-L"),
    ("WB97XD", "wB97X-D"),
    ("B97D", "B97-D"),
    ("B97D3", "B97-D3BJ"),
    ("B2PLYPD3", "B2PLYP-D3BJ"),
    ("XTB", "GFN2-xTB"),
    ("XTB2", "GFN2-xTB"),
    ("XTB1", "GFN1-xTB"),
    ("XTBFF", "GFN-FF"),
];

const SOLVENT_NAMES: [(&str, &str); 12] = [
    ("h2o", "water"),
    ("ch2cl2", "dichloromethane"),
    ("dcm", "dichloromethane"),
    ("chcl3", "chloroform"),
    ("ccl4", "carbontetrachloride"),
    ("thf", "tetrahydrofuran"),
    ("ch3cn", "acetonitrile"),
    ("mecn", "acetonitrile"),
    ("meoh", "methanol"),
    ("etoh", "ethanol"),
    ("dimethylsulfoxide", "dmso"),
    ("n,n-dimethylformamide", "dmf"),
];

pub fn is_method(keyword: &str) -> bool {
    begins_with_any(keyword, METHODS)
}

pub fn is_basis(keyword: &str) -> bool {
    begins_with_any(keyword, BASES) && !is_method(keyword)
}

/// Whether a keyword begins with one of the stems in a list with blanks between.
pub fn begins_with_any(keyword: &str, stems: &str) -> bool {
    stems.split_ascii_whitespace().any(|stem| keyword.starts_with(stem))
}

/// A method's name, joined to that of its dispersion correction.
pub fn method(keyword: &str, dispersion: Option<&str>) -> String {
    let spellings = [("WB97", "wB97"), ("R2SCAN", "r2SCAN"), ("-3C", "-3c"), ("-XTB", "-xTB")];
    let name = respell(usual_name(keyword, &METHOD_NAMES), &spellings);
    match dispersion {
        Some(dispersion) if !name.ends_with(dispersion) => format!("{name}-{dispersion}"),
        _ => name,
    }
}

/// A basis set's name.
pub fn basis(keyword: &str) -> String {
    let spellings = [
        ("**", "(D,P)"),
        ("*", "(D)"),
        ("DEF2-", "DEF2"),
        ("DEF2SVPP", "DEF2SV(P)"),
        ("DEF2", "def2-"),
        ("CC-P", "cc-p"),
        ("AUG-", "aug-"),
        ("MA-", "ma-"),
    ];
    let name = respell(keyword, &spellings);
    match name.split_once("G(") {
        Some((pople, polarisation)) => format!("{pople}G({}", polarisation.to_lowercase()),
        None => name,
    }
}

/// A solvent model with its solvent, such as `SMD(water)`.
pub fn solvent(model: &str, solvent: &str) -> String {
    let solvent = solvent.trim().to_lowercase();
    format!("{model}({})", usual_name(&solvent, &SOLVENT_NAMES))
}

fn usual_name<'a>(name: &'a str, names: &[(&str, &'a str)]) -> &'a str {
    names.iter().find(|(other, _)| *other == name).map_or(name, |(_, usual)| usual)
}

fn respell(name: &str, spellings: &[(&str, &str)]) -> String {
    spellings.iter().fold(name.into(), |name, (from, to)| name.replace(from, to))
}
