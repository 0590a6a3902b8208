//! Missing descriptor values. Nothing is imputed: either the row or the column goes.

/// Which rows and columns to give up so that no gap is left.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Losses {
    /// Each row, with one of the columns that it lacks.
    pub rows: Vec<(usize, usize)>,
    /// Each column, with how many gaps it has.
    pub columns: Vec<(usize, usize)>,
}

/// Gives up whichever row or column has the largest share of gaps, until none has any.
///
/// `gaps` lists the rows that each column lacks. A column that `is_kept` costs its rows instead.
pub(crate) fn resolve_gaps(
    rows: usize,
    gaps: &[Vec<usize>],
    is_kept: impl Fn(usize) -> bool,
) -> Losses {
    let mut of_row = vec![Vec::new(); rows];
    for (column, lacking) in gaps.iter().enumerate() {
        lacking.iter().for_each(|&row| of_row[row].push(column));
    }
    let mut in_row: Vec<usize> = of_row.iter().map(Vec::len).collect();
    let mut in_column: Vec<usize> = gaps.iter().map(Vec::len).collect();
    let mut losses = Losses::default();
    while let Some(&most) = in_row.iter().max().filter(|&&most| most > 0) {
        let (rows_left, columns_left) =
            (rows - losses.rows.len(), gaps.len() - losses.columns.len());
        let worst = (0..gaps.len())
            .filter(|&column| !is_kept(column))
            .max_by_key(|&column| in_column[column]);
        if let Some(column) =
            worst.filter(|&c| columns_left > 1 && in_column[c] * columns_left > most * rows_left)
        {
            losses.columns.push((column, gaps[column].len()));
            in_column[column] = 0;
            gaps[column].iter().for_each(|&row| in_row[row] = in_row[row].saturating_sub(1));
            continue;
        }
        // Rows that are equally bad go together, so that their order does not matter.
        for row in (0..rows).filter(|&row| in_row[row] == most).collect::<Vec<_>>() {
            let open: Vec<usize> =
                of_row[row].iter().copied().filter(|&column| in_column[column] > 0).collect();
            losses.rows.push((row, open[0]));
            open.iter().for_each(|&column| in_column[column] -= 1);
            in_row[row] = 0;
        }
    }
    losses
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cheaper_of_row_and_column_goes() {
        let one_gap = |columns: usize| [vec![vec![3]], vec![vec![]; columns - 1]].concat();
        assert_eq!(resolve_gaps(20, &one_gap(200), |_| false).columns, [(0, 1)]);
        assert_eq!(resolve_gaps(200, &one_gap(5), |_| false).rows, [(3, 0)]);
        assert_eq!(resolve_gaps(20, &one_gap(200), |_| true).rows, [(3, 0)]);
    }
}
