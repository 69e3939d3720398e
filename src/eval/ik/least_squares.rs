//! One damped step: the changes x that make |J x − errors|² + damping · |x|² least.

/// There are two equal ways to write the answer, and each is the quicker for one shape of J.
pub enum LeastSquares<'a> {
    /// Jᵀ (J Jᵀ + damping · I)⁻¹ errors, with J column by column.
    FewErrors { jacobian: Vec<f64>, errors: &'a [f64], damping: f64 },
    /// (Jᵀ J + damping · I)⁻¹ Jᵀ errors, as that matrix and that vector.
    FewVariables { square: Vec<f64>, pulls: Vec<f64> },
}

impl<'a> LeastSquares<'a> {
    /// `jacobian` holds one column after another, and each is multiplied by its entry of `speeds`.
    pub fn new(jacobian: &[f64], speeds: &[f64], errors: &'a [f64], damping: f64) -> Self {
        let (rows, count) = (errors.len(), speeds.len());
        if rows <= count {
            let jacobian = jacobian.iter().enumerate().map(|(index, entry)| entry * speeds[index / rows]).collect();
            return Self::FewErrors { jacobian, errors, damping };
        }
        let (mut square, mut pulls) = (vec![0.0; count * count], vec![0.0; count]);
        // An error depends only on the joints above its node, so most entries are 0.
        let mut entries = Vec::with_capacity(count);
        for (row, error) in errors.iter().enumerate() {
            entries.clear();
            let own = (0..count).map(|column| (column, jacobian[column * rows + row] * speeds[column]));
            entries.extend(own.filter(|&(_, entry)| entry != 0.0));
            for (index, &(first, entry)) in entries.iter().enumerate() {
                pulls[first] += entry * error;
                for &(second, other) in &entries[index..] {
                    square[first * count + second] += entry * other;
                }
            }
        }
        for index in 0..count {
            square[index * count + index] += damping;
        }
        Self::FewVariables { square, pulls }
    }

    /// The variable's change will be 0.
    pub fn leave_out(&mut self, variable: usize) {
        match self {
            Self::FewErrors { jacobian, errors, .. } => jacobian[variable * errors.len()..][..errors.len()].fill(0.0),
            Self::FewVariables { square, pulls } => {
                let count = pulls.len();
                for other in (0..count).filter(|&other| other != variable) {
                    square[variable.min(other) * count + variable.max(other)] = 0.0;
                }
                pulls[variable] = 0.0;
            }
        }
    }

    pub fn solve(&self) -> Vec<f64> {
        match self {
            Self::FewVariables { square, pulls } => solve(square.clone(), pulls.clone()),
            Self::FewErrors { jacobian, errors, damping } => {
                let rows = errors.len();
                let mut square = vec![0.0; rows * rows];
                for column in jacobian.chunks_exact(rows) {
                    for (row, &entry) in square.chunks_exact_mut(rows).zip(column) {
                        add_scaled(row, column, entry);
                    }
                }
                for row in 0..rows {
                    square[row * rows + row] += damping;
                }
                let solution = solve(square, errors.to_vec());
                jacobian.chunks_exact(rows).map(|column| dot(column, &solution)).collect()
            }
        }
    }
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn add_scaled(sums: &mut [f64], entries: &[f64], factor: f64) {
    for (sum, entry) in sums.iter_mut().zip(entries) {
        *sum += entry * factor;
    }
}

/// Gaussian elimination. The matrix is symmetric and positive definite, so only its upper half is read, and it needs no
/// pivoting.
fn solve(mut matrix: Vec<f64>, mut vector: Vec<f64>) -> Vec<f64> {
    let n = vector.len();
    for pivot in 0..n {
        let (done, rest) = matrix.split_at_mut((pivot + 1) * n);
        let pivot_row = &done[pivot * n..];
        for (row, entries) in (pivot + 1..).zip(rest.chunks_exact_mut(n)).filter(|(row, _)| pivot_row[*row] != 0.0) {
            let factor = pivot_row[row] / pivot_row[pivot];
            add_scaled(&mut entries[row..], &pivot_row[row..], -factor);
            vector[row] -= factor * vector[pivot];
        }
    }
    for row in (0..n).rev() {
        let known = dot(&matrix[row * n..][row + 1..n], &vector[row + 1..]);
        vector[row] = (vector[row] - known) / matrix[row * n + row];
    }
    vector
}
