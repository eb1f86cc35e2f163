/// The passes over a column's numbers. Each takes them in short runs, which suit vector code.
#include "table/number_summary.hpp"

#include <array>

#include "core/vectorised.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t values_per_run = 256;

std::span<double const> run_at(std::span<double const> values, std::size_t first) {
    return values.subspan(first, std::min(values_per_run, values.size() - first));
}

}  // namespace

EPITOME_VECTORISED void Extremes::note(std::span<double const> values, std::size_t first_row) {
    for (std::size_t first = 0; first < values.size(); first += values_per_run) {
        auto const run = run_at(values, first);
        std::size_t zeros = 0;
        std::size_t others = 0;
        std::size_t changes = 0;
        for (double const value : run) {
            zeros += value == 0 ? 1 : 0;
            others += std::abs(value) > 0 ? 1 : 0;
            changes += top_.is_changed_by(value) | bottom_.is_changed_by(-value);
        }
        zeros_ += zeros;
        others_ += others;
        for (std::size_t i = 0; changes > 0 && i < run.size(); ++i) {
            top_.note(run[i], first_row + first + i);
            bottom_.note(-run[i], first_row + first + i);
        }
    }
}

// A step is squared by halves, whose products a run can add up in 64 bits.
EPITOME_VECTORISED void NumberSummary::add(std::span<double const> values) {
    constexpr int half = 24;
    for (std::size_t first = 0; first < values.size(); first += values_per_run) {
        std::uint64_t sum = 0;
        std::uint64_t highs = 0;
        std::uint64_t mixed = 0;
        std::uint64_t lows = 0;
        for (double const value : run_at(values, first)) {
            auto const step = static_cast<std::uint64_t>(
                static_cast<std::int64_t>(position(std::isnan(value) ? lowest_ : value) * steps));
            std::uint64_t const high = step >> half;
            std::uint64_t const low = step - (high << half);
            sum += step;
            highs += high * high;
            mixed += high * low;
            lows += low * low;
        }
        sum_ += sum;
        squares_ += (Wide{highs} << 2 * half) + (Wide{mixed} << (half + 1)) + lows;
    }
}

EPITOME_VECTORISED void NumberSummary::standardise(std::span<double const> values, double weight,
                                                   float* out, std::size_t stride) const {
    std::array<float, values_per_run> scores;
    for (std::size_t first = 0; first < values.size(); first += values_per_run) {
        auto const run = run_at(values, first);
        for (std::size_t i = 0; i < run.size(); ++i) {
            double const score = (position(run[i]) - mean_position_) / position_deviation_;
            scores[i] = static_cast<float>(std::isnan(run[i]) ? 0 : weight * score);
        }
        for (std::size_t i = 0; i < run.size(); ++i) {
            out[(first + i) * stride] = scores[i];
        }
    }
}

}  // namespace epitome::detail
