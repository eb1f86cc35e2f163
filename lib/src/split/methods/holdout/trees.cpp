#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>
#include <vector>

#include "geometry/point_block.hpp"
#include "split/methods/holdout/models.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t bin_count = 32;

/// For each column and point, the value's bin among the quantiles of a sample.
Matrix<std::uint8_t> bin_columns(Points points) {
    constexpr std::size_t most_sampled = 2 * bin_count;
    Matrix<std::uint8_t> bins(points.columns(), points.rows());
    std::vector<float> sample(std::min(points.rows(), most_sampled));
    std::array<float, bin_count> edges{};
    for (std::size_t column = 0; column < points.columns(); ++column) {
        for (std::size_t i = 0; i < sample.size(); ++i) {
            sample[i] = points(i * points.rows() / sample.size(), column);
        }
        std::ranges::sort(sample);
        for (std::size_t edge = 0; edge < bin_count; ++edge) {
            edges[edge] = sample[edge * sample.size() / bin_count];
        }
        for (std::size_t row = 0; row < points.rows(); ++row) {
            float const value = points(row, column);
            unsigned below = 0;
            for (float const edge : edges) {
                below += edge < value ? 1 : 0;
            }
            bins(column, row) = static_cast<std::uint8_t>(std::min<unsigned>(below, bin_count - 1));
        }
    }
    return bins;
}

/// Grows trees without storing them: the held-out rows go down beside the training rows.
class TreeGrower {
public:
    TreeGrower(Points points, Points truth, Random random, TreeAnswer const& answer)
        : bins_(bin_columns(points)),
          truth_(truth),
          random_(random),
          answer_(answer),
          columns_(points.columns()),
          responses_(points.rows()),
          scratch_(points.rows()),
          mean_(truth.columns()) {
        std::iota(columns_.begin(), columns_.end(), 0);
    }

    void grow(std::span<Row> training, std::span<Row> held_out, int depth = 0) {
        constexpr int deepest = 24;
        if (held_out.empty()) {
            return;
        }
        Cut const cut =
            training.size() >= 2 * least_leaf && depth < deepest && choose_responses(training)
                ? best_cut(training)
                : Cut();
        if (cut.gain == 0) {
            answer_with_mean(training, held_out);
            return;
        }
        std::size_t const trained_left = divide(training, cut);
        std::size_t const held_left = divide(held_out, cut);
        grow(training.first(trained_left), held_out.first(held_left), depth + 1);
        grow(training.subspan(trained_left), held_out.subspan(held_left), depth + 1);
    }

private:
    static constexpr std::size_t least_leaf = 3;

    struct Cut {
        std::size_t column = 0;
        int last_left_bin = 0;
        float gain = 0;
    };

    /// Several outputs are reduced to one response: their projection on the line between two rows
    /// that differ. Returns false if no two do.
    bool choose_responses(std::span<Row const> rows) {
        std::size_t const start = random_.below(rows.size());
        auto const one = truth_.row(rows[random_.below(rows.size())]);
        std::size_t step = 0;
        auto const row_at = [&] { return truth_.row(rows[(start + step) % rows.size()]); };
        while (step < rows.size() && std::ranges::equal(one, row_at())) {
            ++step;
        }
        if (step == rows.size()) {
            return false;
        }
        auto const other = row_at();
        auto const responses = std::span(responses_).first(rows.size());
        std::ranges::fill(responses, 0);
        for (std::size_t output = 0; output < one.size(); ++output) {
            float const factor = other[output] - one[output];
            for (std::size_t i = 0; factor != 0 && i < rows.size(); ++i) {
                responses[i] += factor * truth_(rows[i], output);
            }
        }
        float const mean = std::accumulate(responses.begin(), responses.end(), 0.0F) /
                           static_cast<float>(rows.size());
        for (float& response : responses) {
            response -= mean;
        }
        return true;
    }

    /// Of half the columns, drawn at random. Those that are constant here count for little.
    Cut best_cut(std::span<Row const> rows) {
        constexpr std::size_t most_tried = 12;
        std::size_t const wanted = std::min((columns_.size() + 1) / 2, most_tried);
        Cut best;
        for (std::size_t i = 0, tried = 0;
             i < std::min(columns_.size(), 2 * wanted) && tried < wanted; ++i) {
            std::swap(columns_[i], columns_[i + random_.below(columns_.size() - i)]);
            tried += try_column(rows, columns_[i], best) ? 1 : 0;
        }
        return best;
    }

    /// Returns whether the column varies among the rows.
    bool try_column(std::span<Row const> rows, std::size_t column, Cut& best) {
        auto const bins = bins_.row(column);
        std::uint32_t filled = 0;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            std::uint8_t const bin = bins[rows[i]];
            filled |= 1U << bin;
            sums_[bin] += responses_[i];
            ++counts_[bin];
        }
        bool const varies = !std::has_single_bit(filled);
        float sum = 0;
        std::uint32_t left = 0;
        while (filled != 0) {
            int const bin = std::countr_zero(filled);
            filled &= filled - 1;
            sum += std::exchange(sums_[bin], 0);
            left += std::exchange(counts_[bin], 0);
            auto const right = static_cast<std::uint32_t>(rows.size()) - left;
            // The responses add up to 0, so the fall in squared error is proportional to this.
            auto const pairs = static_cast<float>(left * right);
            if (sum * sum > best.gain * pairs && std::min(left, right) >= least_leaf) {
                best = {column, (bin + std::countr_zero(filled) - 1) / 2, sum * sum / pairs};
            }
        }
        return varies;
    }

    /// Puts the rows on the cut's left first, and returns their number.
    std::size_t divide(std::span<Row> rows, Cut const& cut) {
        auto const bins = bins_.row(cut.column);
        std::size_t left = 0;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            // Both stores and no branch, since the side is unpredictable.
            Row const row = rows[i];
            scratch_[i - left] = row;
            rows[left] = row;
            left += bins[row] <= cut.last_left_bin ? 1 : 0;
        }
        std::ranges::copy(std::span(scratch_).first(rows.size() - left),
                          rows.subspan(left).begin());
        return left;
    }

    void answer_with_mean(std::span<Row const> training, std::span<Row const> held_out) {
        std::ranges::fill(mean_, 0);
        for (Row const row : training) {
            for (std::size_t output = 0; output < mean_.size(); ++output) {
                mean_[output] += truth_(row, output) / static_cast<float>(training.size());
            }
        }
        for (Row const row : held_out) {
            answer_(row, mean_);
        }
    }

    Matrix<std::uint8_t> bins_;
    Points truth_;
    Random random_;
    TreeAnswer const& answer_;
    std::vector<std::size_t> columns_;
    std::vector<float> responses_;  ///< Of the training rows of the current node.
    std::vector<Row> scratch_;
    std::vector<float> mean_;
    std::array<float, bin_count> sums_{};  ///< Zeros between the calls of `try_column`.
    std::array<std::uint32_t, bin_count> counts_{};
};

}  // namespace

void predict_by_trees(Points points, Points truth, std::span<std::int32_t const> groups,
                      std::size_t rounds, Random random, TreeAnswer const& answer) {
    constexpr std::uint64_t folds = 4;
    TreeGrower grower(points, truth, Random(random.bits()), answer);
    std::vector<Row> training;
    std::vector<Row> held_out;
    for (std::size_t round = 0; round < rounds; ++round) {
        std::uint64_t const key = random.bits();
        for (std::uint64_t fold = 0; fold < folds; ++fold) {
            training.clear();
            held_out.clear();
            for (Row row = 0; row < points.rows(); ++row) {
                std::uint64_t const owner = groups.empty() ? row : static_cast<Row>(groups[row]);
                (mix_bits(key + owner) % folds == fold ? held_out : training).push_back(row);
            }
            grower.grow(training, held_out);
        }
    }
}

}  // namespace epitome::detail
