#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "epitome/core/random.hpp"
#include "score/measures/energy.hpp"

namespace epitome::detail {
namespace {

struct Projection {
    float position;
    std::uint32_t row;
};

/// An integer that sorts as the float does.
std::uint32_t sort_key(float position) {
    auto const bits = std::bit_cast<std::uint32_t>(position);
    return std::signbit(position) ? ~bits : bits | 0x8000'0000;
}

/// A radix sort, because sorting is most of this estimator's time.
void sort_by_position(std::vector<Projection>& line) {
    constexpr int digit_bits = 11;
    std::vector<Projection> sorted(line.size());
    for (int shift = 0; shift < 32; shift += digit_bits) {
        std::array<std::uint32_t, 1 << digit_bits> next{};
        auto const digit = [&](Projection item) {
            return (sort_key(item.position) >> shift) % next.size();
        };
        for (auto const item : line) {
            ++next[digit(item)];
        }
        std::exclusive_scan(next.begin(), next.end(), next.begin(), std::uint32_t{0});
        for (auto const item : line) {
            sorted[next[digit(item)]++] = item;
        }
        std::swap(line, sorted);
    }
}

std::vector<double> random_direction(std::size_t columns, Random random) {
    std::vector<double> direction(columns);
    std::ranges::generate(direction, [&] { return random.normal(); });
    double const length =
        std::sqrt(std::inner_product(direction.begin(), direction.end(), direction.begin(), 0.0));
    for (double& component : direction) {
        component /= length;
    }
    return direction;
}

std::vector<Projection> project(Splits const& splits, std::span<double const> centre,
                                std::vector<double> direction) {
    // A coded column gets no component. Instead each of its levels moves a row by a fixed length.
    std::vector<std::vector<double>> moves;
    double offset = 0;
    for (auto const& column : splits.coded) {
        auto const first = direction.begin() + static_cast<std::ptrdiff_t>(column.place.column);
        auto& move = moves.emplace_back(first, first + std::ssize(column.shares));
        for (std::size_t level = 0; level < move.size(); ++level) {
            move[level] *= column.place.weight / column.deviation(level);
            offset -= move[level] * column.shares[level];
        }
        *first = 0;
        direction.erase(first + 1, first + std::ssize(move));
    }
    auto const points = splits.points;
    std::vector<Projection> line(points.rows());
    for (std::uint32_t row = 0; row < line.size(); ++row) {
        double position = offset;
        for (std::size_t column = 0; column < direction.size(); ++column) {
            position += (points(row, column) - centre[column]) * direction[column];
        }
        for (std::size_t k = 0; k < moves.size(); ++k) {
            position += moves[k][splits.coded[k].level_of(points, row)];
        }
        line[row] = {static_cast<float>(position), row};
    }
    sort_by_position(line);
    return line;
}

/// On a line, a point enters a sum of distances with a plus for each point below it and a minus
/// for each point above it.
void add_line(Splits const& splits, MatrixView<std::uint32_t> slots_of_rows,
              std::span<Projection const> line, std::span<double> sums) {
    double total = 0;
    for (auto const item : line) {
        total += item.position;
    }
    auto const rows = static_cast<double>(line.size());
    // For each slot, its points below the present one less those above it.
    std::vector<double> surplus(splits.slots());
    for (std::size_t slot = 0; slot < surplus.size(); ++slot) {
        surplus[slot] = 1 - splits.size_of_slot(slot);
    }
    constexpr std::size_t ahead = 16;
    double sum_below = 0;
    for (std::size_t rank = 0; rank < line.size(); ++rank) {
        __builtin_prefetch(&slots_of_rows(line[std::min(rank + ahead, line.size() - 1)].row, 0));
        double const position = line[rank].position;
        double const across =
            position * (2 * static_cast<double>(rank) - rows) + total - 2 * sum_below;
        for (auto const slot : slots_of_rows.row(line[rank].row)) {
            sums[EnergySums::within(slot)] += 2 * position * surplus[slot];
            sums[EnergySums::across(slot)] += across;
            surplus[slot] += 2;
        }
        sum_below += position;
    }
}

}  // namespace

EnergySums projected_energy_sums(Splits const& splits, std::size_t directions) {
    constexpr std::size_t max_batches = 32;
    auto const centre = column_moments(splits.points).means;
    auto const key = derive_key(splits.seed, "directions");
    Matrix<std::uint32_t> slots_of_rows(splits.rows(), splits.count());
    for (std::uint32_t row = 0; row < splits.rows(); ++row) {
        for (std::size_t split = 0; split < splits.count(); ++split) {
            slots_of_rows(row, split) = static_cast<std::uint32_t>(splits.slot(split, row));
        }
    }
    BatchSums sums(std::min(directions, max_batches), 2 * splits.slots());
    parallel_for(sums.rows(), splits.execution, [&](std::size_t batch, int /*thread*/) {
        std::vector<double> own(sums.columns());  // Neighbouring batches share cache lines.
        for (auto index = batch; index < directions; index += sums.rows()) {
            auto const direction = random_direction(splits.width(), Random(derive_key(key, index)));
            add_line(splits, slots_of_rows, project(splits, centre, direction), own);
        }
        std::ranges::copy(own, sums.row(batch).begin());
    });
    return {std::move(sums), fmt::format("{} random projections of all rows", directions)};
}

}  // namespace epitome::detail
