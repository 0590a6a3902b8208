# Times an exhaustive four-term search. Prints the seconds, then the R² of the subset found.
# Usage: Rscript leaps.R TABLE.csv, where the last column is the target.
library(leaps)
table <- as.matrix(read.csv(commandArgs(trailingOnly = TRUE)[1]))
x <- table[, -ncol(table)]
y <- table[, ncol(table)]

search <- function(most) {
  capture.output(seconds <- system.time(
    found <- suppressWarnings(regsubsets(x, y, nvmax = most, really.big = TRUE))
  )[["elapsed"]])
  list(seconds = seconds, subsets = summary(found)$which)
}

# With dependent columns leaps searches one term more than asked, which would overstate its time.
result <- search(3)
if (nrow(result$subsets) < 4) result <- search(4)
chosen <- setdiff(colnames(result$subsets)[result$subsets[4, ]], "(Intercept)")
cat(result$seconds, summary(lm(y ~ x[, chosen]))$r.squared, "\n")
