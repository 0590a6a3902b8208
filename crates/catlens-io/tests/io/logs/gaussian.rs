//! Gaussian's sections.

use super::*;

#[test]
fn natural_charges_are_for_the_last_geometry_and_both_spins() {
    let step = first_step(GAUSSIAN);
    assert_eq!(of(&step.charges, Npa), [-0.43, 0.43]);
    assert!((of(&step.spins, Npa)[0] - 1.03).abs() < 1e-12);
    let kinds: Vec<_> = step.natural_orbitals.iter().map(|orbital| orbital.kind).collect();
    assert_eq!(kinds, [OrbitalKind::Bond, OrbitalKind::Vacancy]);
    assert_eq!((step.wiberg_orders[0].atoms, step.wiberg_orders[0].value), ((0, 1), 0.815));

    let before_the_last_analysis = first_step(GAUSSIAN.split(" Breneman").next().unwrap());
    assert!(of(&before_the_last_analysis.charges, Npa).is_empty());
}

#[test]
fn gaussian_steps_hold_their_own_results() {
    let Calculation { version, steps, .. } = read(GAUSSIAN);
    let [optimisation, frequencies] = &steps[..] else { panic!("{steps:?}") };
    assert_eq!(version, "16 C.01");
    assert_eq!(optimisation.level.to_string(), "B3LYP-D3BJ/6-31G(d) SMD(tetrahydrofuran)");
    assert_eq!(optimisation.level, frequencies.level);
    assert_eq!(optimisation.energy, Some(Hartree(-75.723456789)));
    assert_eq!((optimisation.homo, optimisation.lumo), (Some(Hartree(-0.3)), Some(Hartree(-0.14))));
    assert_eq!((optimisation.spin_squared, optimisation.dipole), (Some(0.7521), Some(1.77)));
    assert_eq!(of(&optimisation.charges, Mulliken), [-0.38, 0.38]);
    assert_eq!(of(&optimisation.charges, Chelpg), [-0.37, 0.37]);
    let search = optimisation.optimisation.as_ref().unwrap();
    assert!(search.converged && !search.seeks_saddle && search.start[0].position.z == 0.12);

    assert!(frequencies.charges.is_empty() && frequencies.optimisation.is_none());
    let (mode, polarisability) = (&frequencies.modes[0], frequencies.polarisability.unwrap());
    assert_eq!((mode.frequency, mode.intensity), (3644.1, Some(4.5)));
    assert_eq!(mode.displacements[1], Vector::NEG_Z);
    assert_eq!((polarisability.isotropic, polarisability.anisotropy), (1005.0, Some(6.0)));
    // With one stiff mode, G − H is all but the rigid entropy.
    let thermo = frequencies.thermochemistry.unwrap();
    assert!((thermo.enthalpy.0 - thermo.free_energy.0 - thermo.rigid_entropy.0).abs() < 2e-6);
}

#[test]
fn gaussian_prints_shieldings_couplings_and_precise_modes() {
    let tensor = "   XX=\n   XY=\n   XZ=\n   Eigenvalues:";
    let step = gaussian(
        "hf nmr=spinspin freq=hpmodes iop(6/80=1)",
        &format!(
            " Input orientation:\n 1 78 0 0.0 0.0 0.0\n 2 1 0 0.0 0.0 1.5\n ---\n \
             Magnetic shielding tensor (ppm):\n \
             1 Pt Isotropic =***********\n{tensor}***********-20000.0000 100.0000\n \
             2 H  Isotropic =    30.0000\n{tensor}    20.0000   25.0000   45.0000\n \
             Total nuclear spin-spin coupling J (Hz):\n 1 2\n 1 0.0D+00\n 2 -0.125D+04 0.0D+00\n \
             Lowdin Atomic Charges:\n 1\n 1 Pt 0.2\n 2 H -0.2\n and normal coordinates:\n \
             Frequencies --- -210.5\n Coord Atom Element:\n 1 1 78 0.0\n 2 1 78 0.0\n \
             3 1 78 0.00517\n 1 2 1 0.0\n 2 2 1 0.0\n 3 2 1 -0.99999\n Harmonic frequencies\n \
             and normal coordinates:\n Frequencies -- -210.5\n 1 78 0.00 0.00 0.01\n"
        ),
    );
    let nuclei: Vec<_> = step.shieldings.iter().map(|one| (one.atom, one.principal)).collect();
    assert_eq!(nuclei, [(1, [20.0, 25.0, 45.0])]);
    assert_eq!((step.couplings[0].value, step.charges[0].0), (-1250.0, ChargeScheme::Lowdin));
    assert_eq!((step.modes[0].frequency, step.modes[0].displacements[0].z), (-210.5, 0.00517));
}

#[test]
fn other_fitted_charges_are_not_chelpg() {
    let step = first_step(&GAUSSIAN.replace("Breneman (CHELPG)", "Merz-Kollman atomic"));
    assert!(of(&step.charges, Chelpg).is_empty());
}

#[test]
fn the_energy_is_the_methods_own() {
    let scf = format!("{HYDROGEN_ATOM} SCF Done:  E(RHF) =  -1.0 A.U.\n");
    let mp2 = " E2 =    -0.1D+00 EUMP2 =    -0.11D+01\n";
    let coupled =
        format!("{mp2} Wavefunction amplitudes converged. E(Corr)=  -1.2\n CCSD(T)= -0.13D+01");
    for (route, lines, energy) in [
        ("mp2", mp2, Some(-1.1)),
        ("mp2", "", None),
        ("ccsd", &coupled, Some(-1.2)),
        ("uccsd(t)", &coupled, Some(-1.3)),
        ("ccsd(t)", mp2, None),
        ("b2plypd3", " E2(B2PLYPD3) =    -0.4D+00 E(B2PLYPD3) =    -0.14D+01", Some(-1.4)),
        ("oniom(b3lyp/6-31g*:pm6)", " ONIOM: extrapolated energy =  -1.5", Some(-1.5)),
        ("hf counterpoise=2", " Counterpoise corrected energy =  -1.6", Some(-1.6)),
        ("hf freq=numer", " SCF Done:  E(RHF) =  -0.9 A.U.", Some(-1.0)),
    ] {
        assert_eq!(gaussian(route, &(scf.clone() + lines)).energy, energy.map(Hartree), "{route}");
    }
}

#[test]
fn the_displaced_geometries_of_anharmonic_frequencies_give_no_results() {
    let results = |number| {
        format!(
            " SCF Done:  E(RHF) =  -{number} A.U.\n Population analysis using the SCF Density.\n \
             Dipole moment (field-independent basis, Debye):\n Tot= {number}\n"
        )
    };
    let [own, displaced] = [1.5, 1.4].map(results);
    let body = format!("{HYDROGEN_ATOM}{own} D2Numr ... symmetry will not be used.\n{displaced}");
    let step = gaussian("hf freq=anharmonic", &body);
    assert_eq!((step.energy, step.dipole), (Some(Hartree(-1.5)), Some(1.5)));
}

#[test]
fn a_step_that_never_began_is_cut_off() {
    for last_line in [" Link1:", " #P Geom", "  Exact"] {
        let text = GAUSSIAN.split(last_line).next().unwrap();
        assert_eq!(statuses(text), [Status::Finished, Status::CutOff]);
    }
    assert_eq!(statuses(&format!("{GAUSSIAN} Entering Link 1 = l1.exe\n"))[2], Status::CutOff);
}

#[test]
fn older_names_for_an_optimisation_count() {
    let expected = first_step(GAUSSIAN);
    for name in ["fopt", "POpt"] {
        let step = first_step(&GAUSSIAN.replace("#p opt", &format!("# {name}")));
        assert_eq!((step.energy, &step.optimisation), (expected.energy, &expected.optimisation));
    }
}
