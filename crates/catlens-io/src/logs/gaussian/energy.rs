//! The total energy, which each family of methods prints in a line of its own.

use catlens_chem::Hartree;

use super::route::Route;
use crate::logs::fields::{labelled, value};
use crate::logs::index::Part;
use crate::logs::level::begins_with_any;

headings! {
    SCF_DONE = "SCF Done:",
    DOUBLE_HYBRID = " E2(",
    MP2 = "EUMP2 =",
    MP3 = "EUMP3=",
    MP4_SDQ = "UMP4(SDQ)=",
    MP4 = "UMP4(SDTQ)=",
    AMPLITUDES = "amplitudes converged. E(Corr)=",
    CCSD_T = "CCSD(T)= ",
    QCISD_T = "QCISD(T)= ",
    EXCITED = "Total Energy, E(TD",
    ONIOM = "ONIOM: extrapolated energy =",
    COUNTERPOISE = "Counterpoise corrected energy =",
}

/// How methods' names begin, and the heading of their energy. The first match counts; `None` is
/// for methods whose SCF energy must not pass for their total.
const METHODS: [(&str, Option<&str>); 12] = [
    ("ONIOM", Some(ONIOM)),
    ("TD-", Some(EXCITED)),
    ("CCSD(T CCSD=T CCSD=(T CCSD-T", Some(CCSD_T)),
    ("QCISD(T QCISD=T QCISD=(T", Some(QCISD_T)),
    ("CCD CCSD QCISD", Some(AMPLITUDES)),
    ("MP2", Some(MP2)),
    ("MP3", Some(MP3)),
    ("MP4(SDQ MP4SDQ MP4=SDQ", Some(MP4_SDQ)),
    ("MP4", Some(MP4)),
    ("B2 MPW2 DSD REVDSD PBE0DH PBEQIDH", Some(DOUBLE_HYBRID)),
    ("MP5 CI CASSCF EOM- CBS- G3 G4", None),
    ("UFF AMBER", None),
];

/// The energy by this method in the results for one geometry.
pub fn read(results: Part, route: &Route, method: &str) -> Option<Hartree> {
    let heading = match METHODS.iter().find(|(stems, _)| begins_with_any(method, stems)) {
        _ if route.has("COUNTERPOISE") => COUNTERPOISE,
        Some((_, heading)) => (*heading)?,
        None if results.has(DOUBLE_HYBRID) => DOUBLE_HYBRID,
        None => SCF_DONE,
    };
    // Numerical derivatives go on to displace the atoms or to apply a field.
    let is_numerical = ["FREQ", "POLAR"]
        .iter()
        .any(|name| route.option(name, "NUMER") || route.option(name, "ENONLY"))
        || (route.has("FREQ") && heading != SCF_DONE);
    let line = if is_numerical { results.first(heading) } else { results.last(heading) }?;
    let energy = match heading {
        SCF_DONE | EXCITED => labelled(line, "="),
        DOUBLE_HYBRID => labelled(line.split_once(" E(")?.1, "="),
        _ => value(line),
    };
    energy.map(Hartree)
}
