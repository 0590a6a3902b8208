//! The couplings as a network or a propagation map, and the clusters of the coordinates.

use catlens_learn::clustering::Hierarchy;
use catlens_mechanism::coupling::{Coupling, Couplings as Surrogates, Propagation, Tested};
use catlens_report::{Block, Edge, Figure, Merge, Node, Plot};

use super::{folded, name, names, plot};
use crate::mechanism::{CouplingOutcome, Findings};
use crate::report::table;
use crate::report::words::{capitalised, count, p_value, percent};

/// How many links a network has at most, and how many pairs a table.
const MOST_EDGES: usize = 30;
const MOST_NODES: usize = 20;
const ROWS: usize = 20;

pub(super) fn blocks(findings: &Findings) -> Vec<Block> {
    let Some(hierarchy) = findings.followed.as_ref().filter(|it| it.columns.len() > 1) else {
        return Vec::new();
    };
    let (outcome, pairs) = (&findings.couplings.outcome, findings.couplings.pairs());
    let (propagation, mut figures) = match outcome {
        CouplingOutcome::TodaYamamoto(found) => (Some(found), Vec::new()),
        _ => (None, Vec::from_iter(network(findings, &pairs))),
    };
    figures.push(dendrogram(findings, hierarchy, propagation));
    let mut blocks = Vec::from_iter(introduction(findings).map(Block::Paragraph));
    blocks.push(Block::Figures(figures));
    if let CouplingOutcome::Surrogates(found) = outcome {
        let single = |at: usize| name(&findings.runs, findings.couplings.features[at]);
        blocks.extend(significant("Coupled coordinates", found, &found.pairs, single));
        blocks.extend(significant("Coupled clusters", found, &found.clusters, |at| {
            format!("cluster {}", at + 1)
        }));
    }
    let members = (1..)
        .zip(&hierarchy.clusters)
        .map(|(rank, it)| format!("Cluster {rank}: {}.", names(&findings.runs, it)));
    let correlations = Block::Figures(vec![correlations(findings, hierarchy)]);
    blocks.push(folded(
        "The clusters and their correlations",
        vec![Block::List(members.collect()), correlations],
    ));
    blocks
}

fn introduction(findings: &Findings) -> Option<String> {
    let classical = match &findings.couplings.outcome {
        CouplingOutcome::NotAsked => return None,
        CouplingOutcome::Untested(why) => return Some(format!("{}.", capitalised(why))),
        CouplingOutcome::Surrogates(found) => {
            return Some(format!(
                "Two coordinates are coupled if the last {} frames of one help to predict the other better than those of \
                 another run, and than those of another time in the same run. This is prediction, not proof of cause: \
                 coordinates that share an atom are often coupled by geometry alone. The test used {} frames from each of {}, and found {}.",
                found.lag,
                found.window,
                count(found.runs.len(), "run"),
                count(found.pairs.iter().filter(|it| it.coupling.significant).count(), "coupling"),
            ));
        }
        CouplingOutcome::TodaYamamoto(found) => format!(
            "Granger's test was made in each of {}, after Toda and Yamamoto.",
            count(found.runs.len(), "run")
        ),
        CouplingOutcome::Pcmci(found) => format!(
            "PCMCI+ was run on {} together{}.",
            count(found.runs.len(), "run"),
            if found.cut_short {
                ", and reached its bound on the work, so some links may be indirect"
            } else {
                ""
            }
        ),
    };
    let (matched, mismatched) = findings.couplings.firing_rates()?;
    let check = mismatched.map_or(String::new(), |rate| {
        format!(", and at {} when cause and effect are taken from different runs, where nothing can be coupled", percent(rate))
    });
    Some(format!(
        "{classical} Before any correction it fires at {}{check}. It does not hold its error rate on molecular dynamics; \
         the default test does.",
        percent(matched)
    ))
}

fn node(findings: &Findings, position: usize) -> Node {
    let couplings = &findings.couplings;
    Node {
        name: name(&findings.runs, couplings.features[position]),
        group: couplings.cluster_of(position),
    }
}

/// The surest couplings, each pair once.
fn network(findings: &Findings, pairs: &[Coupling]) -> Option<Figure> {
    let mut significant = Vec::from_iter(pairs.iter().filter(|pair| pair.significant));
    significant.sort_by(|a, b| b.directed.cmp(&a.directed).then(b.strength.total_cmp(&a.strength)));
    let mut seen = std::collections::HashSet::new();
    significant
        .retain(|pair| seen.insert((pair.cause.min(pair.effect), pair.cause.max(pair.effect))));
    let (mut ends, mut edges) = (indexmap::IndexSet::new(), Vec::new());
    for pair in significant.iter().take(MOST_EDGES) {
        if ends.len() + [pair.cause, pair.effect].iter().filter(|end| !ends.contains(*end)).count()
            <= MOST_NODES
        {
            let [from, to] = [pair.cause, pair.effect].map(|end| ends.insert_full(end).0);
            edges.push(Edge { from, to, weight: 100.0 * pair.strength, directed: pair.directed });
        }
    }
    let shown = if edges.len() < significant.len() {
        format!("The {} strongest of {} coupled pairs", edges.len(), significant.len())
    } else {
        "The coupled pairs".into()
    };
    let arrow = match findings.couplings.outcome {
        CouplingOutcome::Surrogates(_) => "the direction survives time reversal",
        _ => "the link is significant one way only",
    };
    let nodes = ends.into_iter().map(|end| node(findings, end)).collect();
    let groups =
        (1..=findings.couplings.clusters.len()).map(|rank| format!("cluster {rank}")).collect();
    (!edges.is_empty()).then(|| {
        let caption = format!(
            "{shown}, at a false discovery rate of 5 %. A line has an arrow only if {arrow}."
        );
        plot(
            "couplings",
            caption,
            ["Variance explained (%)", ""],
            Plot::Network { nodes, edges, groups },
        )
    })
}

/// The tree of correlations. With Granger's tests it is the propagation map towards the first coordinate.
fn dendrogram(
    findings: &Findings,
    hierarchy: &Hierarchy,
    propagation: Option<&Propagation>,
) -> Figure {
    let mut members = Vec::from_iter((0..hierarchy.columns.len()).map(|leaf| vec![leaf]));
    for merge in &hierarchy.merges {
        members.push(merge.nodes.map(|node| &members[node][..]).concat());
    }
    let shares = propagation.iter().flat_map(|found| {
        members
            .iter()
            .enumerate()
            .skip(1)
            .map(|(node, causes)| (node, percent(found.share(causes, 0))))
    });
    let target = name(&findings.runs, hierarchy.columns[0]);
    let (file, caption) = match propagation {
        None => ("clusters", "The coordinates, clustered by their correlation.".into()),
        Some(found) => (
            "propagation",
            format!(
                "The share of runs in which a coordinate, or any in a branch, Granger-causes {target}. On mismatched runs single tests fire at {}.",
                percent(found.mismatched)
            ),
        ),
    };
    plot(
        file,
        caption,
        ["1 − |r|", ""],
        Plot::Dendrogram {
            leaves: (0..hierarchy.columns.len()).map(|leaf| node(findings, leaf)).collect(),
            merges: hierarchy
                .merges
                .iter()
                .map(|it| Merge { children: it.nodes, height: it.height })
                .collect(),
            texts: shares.collect(),
            target: propagation.map(|_| 0),
        },
    )
}

fn correlations(
    findings: &Findings,
    Hierarchy { order, columns, correlations, .. }: &Hierarchy,
) -> Figure {
    let names = order.iter().map(|&at| name(&findings.runs, columns[at])).collect();
    let values =
        order.iter().map(|&a| order.iter().map(|&b| correlations[a][b]).collect()).collect();
    plot(
        "correlations",
        "Correlations over the frames of all runs, in the order of the tree.",
        ["Pearson's r", ""],
        Plot::Correlations { names, values },
    )
}

fn significant(
    caption: &str,
    found: &Surrogates,
    pairs: &[Tested],
    end: impl Fn(usize) -> String,
) -> Option<Block> {
    let mut pairs = Vec::from_iter(pairs.iter().filter(|pair| pair.coupling.significant));
    pairs.sort_by(|a, b| b.coupling.strength.total_cmp(&a.coupling.strength));
    let word = |is: bool| if is { "yes" } else { "no" }.to_owned();
    let row = |&&Tested { coupling: it, holds_at_other_lags, .. }: &&Tested| {
        vec![
            end(it.cause),
            end(it.effect),
            percent(it.strength),
            p_value(it.q),
            word(holds_at_other_lags == Some(true)),
            word(it.directed),
        ]
    };
    let [shorter, longer] = found.other_lags;
    let header = [
        "The past of",
        "Predicts",
        "Variance explained",
        "q",
        &format!("Also at lags {shorter} and {longer}"),
        "Directed",
    ];
    let caption = if pairs.len() > ROWS {
        format!("{caption}: the {ROWS} strongest of {}", pairs.len())
    } else {
        caption.into()
    };
    (!pairs.is_empty()).then(|| table(&caption, &header, pairs.iter().take(ROWS).map(row)))
}
