//! ORCA's sections and jobs.

use super::*;

#[test]
fn orca_6_is_read_with_its_nbo_listing() {
    let Calculation { program, version, steps } = read(ORCA);
    let step = &steps[0];
    assert_eq!((program, &*version, &step.status), (Program::Orca, "6.1.0", &Status::Finished));
    assert_eq!(step.level.to_string(), "PBE0-D3BJ/def2-SVP SMD(tetrahydrofuran)");
    assert_eq!((step.energy, step.homo), (Some(Hartree(-298.312345678901)), Some(Hartree(-0.29))));
    assert_eq!((step.atoms[0].element.symbol(), step.atoms[1].position.z), ("I", 1.61));
    assert_eq!(of(&step.charges, Npa), [-0.05, 0.05]);
    assert_eq!(of(&step.charges, Chelpg), [-0.11, 0.11]);
    assert_eq!(step.natural_orbitals[1].kind, OrbitalKind::Antibond);
    assert_eq!((step.mayer_orders[0].value, step.modes[0].frequency), (0.9876, 2350.1));
    assert_eq!(step.polarisability.unwrap().anisotropy, Some(6.0));
}

#[test]
fn orca_jobs_are_steps() {
    let (input, job) = ORCA.split_at(ORCA.find("GEOMETRY OPTIMIZATION").unwrap());
    let input = input.replace("|  5>", "|  5> $new_job\n|  6> ! def2-QZVP\n|  7>");
    let first = job.replace("ORCA TERMINATED NORMALLY", "");
    let text = format!("{input} $$ JOB NUMBER  1 $$\n{first} $$ JOB NUMBER  2 $$\n");
    assert_eq!(statuses(&text), [Status::Finished, Status::CutOff]);
    let second = &read(&(text + job)).steps[1];
    assert_eq!(second.level.to_string(), "PBE0-D3BJ/def2-QZVP SMD(tetrahydrofuran)");
    assert_eq!(second.status, Status::Finished);
}

#[test]
fn compound_steps_share_the_outer_keywords() {
    let job = &ORCA[ORCA.find("GEOMETRY OPTIMIZATION").unwrap()..];
    let text = format!(
        "* O   R   C   A *\n COMPOUND JOB MainJOB\n|  1> ! def2-SVP\n|  2> %compound\n|  3> New_Step\n\
         |  4> ! BP86 Opt\n|  5> Step_End\n====\n COMPOUND JOB  1\n{job} COMPOUND JOB  2\n|  1> ! TPSSh\n"
    );
    let levels: Vec<_> = read(&text).steps.iter().map(|step| step.level.to_string()).collect();
    assert_eq!(levels, ["BP86/def2-SVP", "TPSSH/def2-SVP"]);
    assert_eq!(statuses(&text), [Status::Finished, Status::CutOff]);
}

#[test]
fn orca_levels_that_differ_are_told_apart() {
    let plain = ORCA.replace("SMDsolvent \"THF\"", "");
    let level = |text: &str, keywords| first_step(&text.replace("PBE0 D3", keywords)).level;
    assert_eq!(level(&plain, "PBE0 CPCM(THF)").solvent, "SMD(tetrahydrofuran)");
    assert_eq!(level(&plain.replace("true", "false"), "PBE0 CPCM(H2O)").solvent, "CPCM(water)");
    for (keywords, method) in [("PBE0 NL", "PBE0-NL"), ("SOS-MP2", "SOS-MP2")] {
        assert_eq!(level(ORCA, keywords).method, method);
    }
}

#[test]
fn orca_td_dft_gives_the_ground_state_unless_it_follows_the_excited_one() {
    let energy = "FINAL SINGLE POINT ENERGY      -298.312345678901";
    let root = "    DE(CIS) =      0.250000000 Eh (Root  1)\n";
    let coupled = format!("{root}    E(SOC CIS)    =      0.125000000 Eh (SOC Root  1)\n");
    for (lines, ground) in [(root, -298.25), (&coupled, -298.125)] {
        let text = ORCA.replace(energy, &format!("{lines}FINAL SINGLE POINT ENERGY      -298.0"));
        let step = first_step(&text);
        assert_eq!((&*step.level.method, step.energy), ("TD-PBE0-D3BJ", Some(Hartree(-298.0))));
        let single_point = text.replace("Opt Freq", "").replace("CYCLE", "").replace("VIBRA", "");
        let step = first_step(&single_point);
        assert_eq!((&*step.level.method, step.energy), ("PBE0-D3BJ", Some(Hartree(ground))));
    }
}
