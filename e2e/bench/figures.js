export function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/** By nearest rank, so the result is one of the samples. */
export function percentile(samples, percent) {
  return samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * percent) / 100) - 1];
}

export function seconds(ms) {
  return `${(ms / 1000).toFixed(2)} s`;
}
