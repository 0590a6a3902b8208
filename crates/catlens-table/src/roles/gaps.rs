//! Missing descriptor values. Nothing is imputed: either the row or the column goes.

/// The columns that go when the row or column with the largest share of gaps is given up, again and
/// again until none has any. The rows that go are those with a gap in any other column.
///
/// `gaps` lists the rows that each column lacks. A column that `is_kept` costs its rows instead.
pub(crate) fn columns_to_give_up(
    rows: usize,
    gaps: &[Vec<usize>],
    is_kept: impl Fn(usize) -> bool,
) -> Vec<usize> {
    let mut of_row = vec![Vec::new(); rows];
    for (column, lacking) in gaps.iter().enumerate() {
        lacking.iter().for_each(|&row| of_row[row].push(column));
    }
    let mut in_row: Vec<usize> = of_row.iter().map(Vec::len).collect();
    let mut in_column: Vec<usize> = gaps.iter().map(Vec::len).collect();
    let (mut rows_left, mut given_up) = (rows, Vec::new());
    while let Some(&most) = in_row.iter().max().filter(|&&most| most > 0) {
        let columns_left = gaps.len() - given_up.len();
        let worst = (0..gaps.len())
            .filter(|&column| !is_kept(column))
            .max_by_key(|&column| in_column[column]);
        if let Some(column) =
            worst.filter(|&c| columns_left > 1 && in_column[c] * columns_left > most * rows_left)
        {
            given_up.push(column);
            in_column[column] = 0;
            gaps[column].iter().for_each(|&row| in_row[row] = in_row[row].saturating_sub(1));
            continue;
        }
        // Rows that are equally bad go together, so that their order does not matter.
        for (lacks, columns) in in_row.iter_mut().zip(&of_row).filter(|(lacks, _)| **lacks == most)
        {
            columns
                .iter()
                .for_each(|&column| in_column[column] = in_column[column].saturating_sub(1));
            (*lacks, rows_left) = (0, rows_left - 1);
        }
    }
    given_up
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cheaper_of_row_and_column_goes() {
        let one_gap = |columns: usize| [vec![vec![3]], vec![vec![]; columns - 1]].concat();
        assert_eq!(columns_to_give_up(20, &one_gap(200), |_| false), [0]);
        assert!(columns_to_give_up(200, &one_gap(5), |_| false).is_empty());
        assert!(columns_to_give_up(20, &one_gap(200), |_| true).is_empty());
    }
}
