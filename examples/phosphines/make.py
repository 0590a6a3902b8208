"""Regenerate ligands.csv (computed) and results.csv (simulated).

Needs rdkit, morfeus-ml and numpy, and xtb on the PATH.
"""

import csv
import json
import math
import os
import random
import re
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from morfeus import SASA, BuriedVolume, ConeAngle, Pyramidalization, Sterimol, read_xyz
from rdkit import Chem
from rdkit.Chem import rdDistGeom, rdForceFieldHelpers

CONFORMER_SEED = 7
SCREEN_SEED = 5  # chosen so that the ee runs from about 10 to 97 %
METAL_DISTANCE = 2.28  # Å, Tolman's Ni-P bond
GAS_CONSTANT = 1.987204e-3  # kcal/(mol K)
DEBYE_PER_ATOMIC_UNIT = 2.541746
NOISE = 0.15  # kcal/mol
KELVIN = {"-20": 253.15, "0": 273.15, "rt": 298.15, "40": 313.15}
TESTED = 40
FAILED = 4

LIGANDS = {
    "PMe3": "CP(C)C",
    "PEt3": "CCP(CC)CC",
    "P(nPr)3": "CCCP(CCC)CCC",
    "P(iPr)3": "CC(C)P(C(C)C)C(C)C",
    "P(nBu)3": "CCCCP(CCCC)CCCC",
    "P(iBu)3": "CC(C)CP(CC(C)C)CC(C)C",
    "P(tBu)3": "CC(C)(C)P(C(C)(C)C)C(C)(C)C",
    "P(cPr)3": "C1CC1P(C1CC1)C1CC1",
    "PCyp3": "C1CCCC1P(C1CCCC1)C1CCCC1",
    "PCy3": "C1CCCCC1P(C1CCCCC1)C1CCCCC1",
    "PBn3": "c1ccccc1CP(Cc1ccccc1)Cc1ccccc1",
    "P(allyl)3": "C=CCP(CC=C)CC=C",
    "P(CH2CH2CN)3": "N#CCCP(CCC#N)CCC#N",
    "PMe(tBu)2": "CP(C(C)(C)C)C(C)(C)C",
    "PMe2(tBu)": "CP(C)C(C)(C)C",
    "P(tBu)(iPr)2": "CC(C)P(C(C)C)C(C)(C)C",
    "P(tBu)2Np": "CC(C)(C)CP(C(C)(C)C)C(C)(C)C",
    "PCy(tBu)2": "C1CCCCC1P(C(C)(C)C)C(C)(C)C",
    "PCy2Et": "CCP(C1CCCCC1)C1CCCCC1",
    "PTA": "C1N2CN3CN1CP(C2)C3",
    "PMe2Ph": "CP(C)c1ccccc1",
    "PEt2Ph": "CCP(CC)c1ccccc1",
    "PCy2Ph": "C1CCCCC1P(C1CCCCC1)c1ccccc1",
    "P(tBu)2Ph": "CC(C)(C)P(C(C)(C)C)c1ccccc1",
    "APhos": "CN(C)c1ccc(cc1)P(C(C)(C)C)C(C)(C)C",
    "PMePh2": "CP(c1ccccc1)c1ccccc1",
    "PEtPh2": "CCP(c1ccccc1)c1ccccc1",
    "P(iPr)Ph2": "CC(C)P(c1ccccc1)c1ccccc1",
    "P(tBu)Ph2": "CC(C)(C)P(c1ccccc1)c1ccccc1",
    "PCyPh2": "C1CCCCC1P(c1ccccc1)c1ccccc1",
    "PBnPh2": "c1ccccc1CP(c1ccccc1)c1ccccc1",
    "PPh2(vinyl)": "C=CP(c1ccccc1)c1ccccc1",
    "PPh3": "c1ccccc1P(c1ccccc1)c1ccccc1",
    "P(o-Tol)3": "Cc1ccccc1P(c1ccccc1C)c1ccccc1C",
    "P(m-Tol)3": "Cc1cccc(c1)P(c1cccc(C)c1)c1cccc(C)c1",
    "P(p-Tol)3": "Cc1ccc(cc1)P(c1ccc(C)cc1)c1ccc(C)cc1",
    "P(4-MeOC6H4)3": "COc1ccc(cc1)P(c1ccc(OC)cc1)c1ccc(OC)cc1",
    "P(4-FC6H4)3": "Fc1ccc(cc1)P(c1ccc(F)cc1)c1ccc(F)cc1",
    "P(4-ClC6H4)3": "Clc1ccc(cc1)P(c1ccc(Cl)cc1)c1ccc(Cl)cc1",
    "P(4-CF3C6H4)3": "FC(F)(F)c1ccc(cc1)P(c1ccc(cc1)C(F)(F)F)c1ccc(cc1)C(F)(F)F",
    "PPh2(C6F5)": "Fc1c(F)c(F)c(F)c(F)c1P(c1ccccc1)c1ccccc1",
    "PPh2(o-Tol)": "Cc1ccccc1P(c1ccccc1)c1ccccc1",
    "PPh2(2-MeOC6H4)": "COc1ccccc1P(c1ccccc1)c1ccccc1",
    "PPh2(4-Me2NC6H4)": "CN(C)c1ccc(cc1)P(c1ccccc1)c1ccccc1",
    "PPh2(2-Py)": "n1ccccc1P(c1ccccc1)c1ccccc1",
    "P(2-furyl)3": "o1cccc1P(c1ccco1)c1ccco1",
    "P(2-thienyl)3": "s1cccc1P(c1cccs1)c1cccs1",
    "JohnPhos": "CC(C)(C)P(C(C)(C)C)c1ccccc1-c1ccccc1",
    "CyJohnPhos": "C1CCCCC1P(C1CCCCC1)c1ccccc1-c1ccccc1",
    "PPh2(OMe)": "COP(c1ccccc1)c1ccccc1",
    "PPh2(OEt)": "CCOP(c1ccccc1)c1ccccc1",
    "PPh(OMe)2": "COP(OC)c1ccccc1",
    "PPh(OEt)2": "CCOP(OCC)c1ccccc1",
    "P(OMe)3": "COP(OC)OC",
    "P(OEt)3": "CCOP(OCC)OCC",
    "P(OiPr)3": "CC(C)OP(OC(C)C)OC(C)C",
    "P(OPh)3": "c1ccccc1OP(Oc1ccccc1)Oc1ccccc1",
    "P(OCH2CF3)3": "FC(F)(F)COP(OCC(F)(F)F)OCC(F)(F)F",
    "P(OCH2)3CEt": "CCC12COP(OC1)OC2",
    "P(NMe2)3": "CN(C)P(N(C)C)N(C)C",
}

Descriptors = dict[str, float]


def main() -> None:
    """Write both tables beside this script."""
    folder = Path(__file__).parent
    ligands = {name: describe(smiles) for name, smiles in LIGANDS.items()}
    rows = [{"ligand": name, "smiles": LIGANDS[name], **ligands[name]} for name in ligands]
    write(folder / "ligands.csv", rows)
    write(folder / "results.csv", simulate(ligands))


def describe(smiles: str) -> Descriptors:
    """Optimise one conformer of the free ligand with GFN2-xTB and measure it."""
    molecule = lowest_conformer(smiles)
    (donor,) = molecule.GetSubstructMatch(Chem.MolFromSmarts("P"))
    neighbours = [atom.GetIdx() for atom in molecule.GetAtomWithIdx(donor).GetNeighbors()]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "start.xyz").write_text(Chem.MolToXYZBlock(molecule))
        log = subprocess.run(
            ["xtb", "start.xyz", "--gfn", "2", "--opt", "--json"],
            cwd=folder,
            env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
            capture_output=True,
            encoding="utf-8",
            check=True,
        ).stdout
        if "GEOMETRY OPTIMIZATION CONVERGED" not in log:
            raise RuntimeError(f"xtb did not converge for {smiles}")
        return electronic(folder, log, donor) | steric(folder, donor, neighbours)


def lowest_conformer(smiles: str) -> Chem.Mol:
    """The best of 20 ETKDG conformers by MMFF94 energy."""
    molecule = Chem.AddHs(Chem.MolFromSmiles(smiles))
    rdDistGeom.EmbedMultipleConfs(molecule, numConfs=20, randomSeed=CONFORMER_SEED)
    outcomes = rdForceFieldHelpers.MMFFOptimizeMoleculeConfs(molecule, maxIters=2000)
    energies = [energy for _, energy in outcomes]
    return Chem.Mol(molecule, confId=energies.index(min(energies)))


def electronic(folder: Path, log: str, donor: int) -> Descriptors:
    """Read the electronic descriptors from a finished xtb job."""

    def last(pattern: str) -> float:
        return float(re.findall(pattern, log)[-1])

    output = json.loads((folder / "xtbout.json").read_text())
    dipole = math.hypot(*output["dipole / a.u."]) * DEBYE_PER_ATOMIC_UNIT
    return {
        "homo": round(last(r"(\S+) \(HOMO\)"), 3),
        "lumo": round(last(r"(\S+) \(LUMO\)"), 3),
        "dipole": round(dipole, 2),
        "charge_P": round(output["partial charges"][donor], 3),
        "polarisability": round(last(r"Mol\. α\(0\) /au\s*:\s*(\S+)"), 1),
    }


def steric(folder: Path, donor: int, neighbours: list[int]) -> Descriptors:
    """Measure the optimised ligand from a metal placed along the lone pair."""
    elements, positions = read_xyz(folder / "xtbopt.xyz")
    bonds = positions[neighbours] - positions[donor]
    lengths = np.linalg.norm(bonds, axis=1)
    lone_pair = -(bonds / lengths[:, None]).sum(axis=0)
    site = positions[donor] + METAL_DISTANCE * lone_pair / np.linalg.norm(lone_pair)

    # morfeus counts atoms from 1.
    bound = ([*elements, "Ni"], np.vstack([positions, site]))
    metal, phosphorus = len(elements) + 1, donor + 1
    sterimol = Sterimol(*bound, metal, phosphorus)
    pyramid = Pyramidalization(positions, phosphorus, [atom + 1 for atom in neighbours])
    buried = BuriedVolume(*bound, metal)
    surface = SASA(elements, positions)
    return {
        "buried_volume": round(100 * buried.fraction_buried_volume, 1),
        "cone_angle": round(ConeAngle(*bound, metal, method="internal").cone_angle, 1),
        "sterimol_L": round(sterimol.L_value, 2),
        "sterimol_B1": round(sterimol.B_1_value, 2),
        "sterimol_B5": round(sterimol.B_5_value, 2),
        "pyramidalisation": round(pyramid.P, 3),
        "bond_length": round(lengths.mean(), 3),
        "surface_area": round(surface.area, 1),
        "surface_area_P": round(surface.atom_areas[phosphorus], 1),
    }


def simulate(ligands: dict[str, Descriptors]) -> list[dict[str, object]]:
    """Invent a screen, typed the way a lab notebook would have it."""
    rng = random.Random(SCREEN_SEED)
    tested = rng.sample(list(ligands), TESTED)
    too_bulky = sorted(tested, key=lambda name: ligands[name]["buried_volume"])[-FAILED:]
    rows: list[dict[str, object]] = []
    for entry, name in enumerate(tested, start=1):
        temperature = rng.choice(list(KELVIN))
        gap = barrier_gap(ligands[name]) + rng.gauss(0, NOISE)
        ee = 100 * math.tanh(gap / (2 * GAS_CONSTANT * KELVIN[temperature]))
        failed = name in too_bulky
        rows.append(
            {
                "entry": entry,
                "ligand": name,
                "T (°C)": temperature,
                "yield (%)": rng.randint(0, 2) if failed else rng.randint(55, 96),
                "ee (%)": "n.d." if failed else round(ee),
            }
        )
    type_one_as_ratio(rows)
    return rows


def barrier_gap(ligand: Descriptors) -> float:
    """The invented ΔΔG‡ in kcal/mol: bulky, electron-rich ligands select best."""
    return 1.2 + 0.11 * (ligand["buried_volume"] - 30) + 0.6 * (ligand["homo"] + 10)


def type_one_as_ratio(rows: list[dict[str, object]]) -> None:
    """Rewrite the first high, even ee as an enantiomer ratio: 90 becomes 95:5."""
    for row in rows:
        ee = row["ee (%)"]
        if isinstance(ee, int) and ee >= 80 and ee % 2 == 0:
            row["ee (%)"] = f"{50 + ee // 2}:{50 - ee // 2}"
            return


def write(path: Path, rows: Sequence[Mapping[str, object]]) -> None:
    """Write rows as UTF-8 CSV."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    main()
