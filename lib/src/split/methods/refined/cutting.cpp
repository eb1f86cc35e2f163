#include "split/methods/refined/cutting.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/key_sort.hpp"
#include "core/parallel.hpp"
#include "epitome/core/random.hpp"
#include "geometry/distances.hpp"
#include "geometry/padded_matrix.hpp"
#include "geometry/vectors.hpp"

namespace epitome::detail {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

/// Four running sums, which the compiler keeps in one vector.
[[gnu::always_inline]] inline float project(std::span<float const> point,
                                            std::span<float const> direction) {
    std::array<float, 4> sums{};
    std::size_t column = 0;
    for (; column + sums.size() <= point.size(); column += sums.size()) {
        for (std::size_t lane = 0; lane < sums.size(); ++lane) {
            sums[lane] += point[column + lane] * direction[column + lane];
        }
    }
    for (; column < point.size(); ++column) {
        sums[0] += point[column] * direction[column];
    }
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/// The projections of the listed points. A width that the compiler knows makes few columns quick.
template <std::size_t width = std::dynamic_extent>
void project_all(Points points, std::span<Row const> rows, std::span<float const> direction,
                 std::span<float> heights) {
    if constexpr (width > 1) {
        constexpr std::size_t narrower = std::min<std::size_t>(width - 1, 4);
        if (points.columns() <= narrower && points.columns() > 0) {
            return project_all<narrower>(points, rows, direction, heights);
        }
    }
    constexpr std::size_t lookahead = 32;
    std::size_t const columns = width == std::dynamic_extent ? points.columns() : width;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        // Both ends, since even a short row may straddle two cache lines.
        float const* const ahead =
            points.row(rows[std::min(i + lookahead, rows.size() - 1)]).data();
        __builtin_prefetch(ahead);
        __builtin_prefetch(ahead + columns - 1);
        heights[i] = project({points.values().data() + rows[i] * columns, columns}, direction);
    }
}

/// A unit goes to the first side if its projection, and then its place in the block, is below
/// these.
struct Cut {
    std::vector<float> direction;
    float offset = 0;
    std::size_t place = 0;
    double cost = std::numeric_limits<double>::infinity();
};

class Sample {
public:
    explicit Sample(Matrix<float> points) : points_(std::move(points)), rows_(size()) {
        std::iota(rows_.begin(), rows_.end(), 0);
        distances_.reshape(size(), size());
        distances(points_, PointBlock(points_), distances_.from(0));
        AlignedVector<float> barred(size(), 0.0F);
        barred.resize(distances_.stride(), infinity);
        for (std::size_t i = 0; i < size(); ++i) {
            barred[i] = infinity;
            nearest_.push_back(index_of_least_sum(distances_[i], barred));
            barred[i] = 0;
        }
    }

    [[nodiscard]] std::size_t size() const { return points_.rows(); }

    /// From the mean of the points nearer to `a` towards the mean of those nearer to `b`.
    [[nodiscard]] std::vector<float> direction(std::size_t a, std::size_t b) const {
        std::vector<float> sides(size());
        for (std::size_t i = 0; i < size(); ++i) {
            sides[i] = distances_[b][i] < distances_[a][i] ? 1 : 0;
        }
        constexpr int polishing_rounds = 2;
        auto direction = gap_between(sides);
        for (int round = 0; round < polishing_rounds; ++round) {
            auto const heights = heights_along(direction);
            float const mean = std::accumulate(heights.begin(), heights.end(), 0.0F) / size();
            for (std::size_t i = 0; i < size(); ++i) {
                sides[i] = heights[i] > mean ? 1 : 0;
            }
            direction = gap_between(sides);
        }
        return direction;
    }

    /// The best offset along `direction`. Its `place` counts in the sample.
    [[nodiscard]] Cut best_cut(std::vector<float> direction) const {
        auto const heights = heights_along(direction);
        std::vector<Keyed> sorted(2 * size());
        for (Row i = 0; i < size(); ++i) {
            sorted[i] = {key_of_number(heights[i]), i};
        }
        sort_by_key(std::span(sorted).first(size()), std::span(sorted).last(size()));
        std::vector<std::size_t> ranks(size());
        for (std::size_t rank = 0; rank < size(); ++rank) {
            ranks[sorted[rank].value] = rank;
        }
        // Each point is linked to its nearest neighbour. An offset costs the lengths of the links
        // whose ends it parts, which are summed here from their differences.
        std::vector<double> steps(size() + 1);
        double mean_length = std::numeric_limits<float>::min();
        for (std::size_t i = 0; i < size(); ++i) {
            double const length = distances_[i][nearest_[i]];
            steps[std::min(ranks[i], ranks[nearest_[i]]) + 1] += length;
            steps[std::max(ranks[i], ranks[nearest_[i]]) + 1] -= length;
            mean_length += length / static_cast<double>(size());
        }
        std::partial_sum(steps.begin(), steps.end(), steps.begin());
        Cut cut = {std::move(direction)};
        for (std::size_t rank = size() / 6; rank <= size() - size() / 6; ++rank) {
            float const above = heights[sorted[rank].value];
            float const below = heights[sorted[rank - 1].value];
            double const gap = above - below;
            // The cut also parts neighbours that are not in the sample, but fewer at a wide gap.
            double const unseen = 2 * mean_length * mean_length / (mean_length + gap);
            double const cost =
                (steps[rank] + unseen) / static_cast<double>(rank * (size() - rank));
            if (cost < cut.cost) {
                cut.cost = cost;
                cut.offset = std::midpoint(above, below);
                cut.place = sorted[rank].value;
            }
        }
        return cut;
    }

private:
    [[nodiscard]] std::vector<float> heights_along(std::span<float const> direction) const {
        std::vector<float> heights(size());
        project_all(points_, rows_, direction, heights);
        return heights;
    }

    /// The unit vector between the means of side 0 and side 1, or zeros if there is none.
    [[nodiscard]] std::vector<float> gap_between(std::span<float const> sides) const {
        float const share = std::accumulate(sides.begin(), sides.end(), 0.0F) / size();
        auto const origin = points_.row(0);
        std::vector<float> gap(points_.columns());
        std::array const factors = {-share / size(), (1 - share) / size()};
        // Columns that do not fill a vector are added up one by one, each in a register.
        std::size_t const vectorised = gap.size() / 4 * 4;
        for (std::size_t i = 0; i < size() && vectorised > 0; ++i) {
            auto const point = points_.row(i);
            float const factor = factors[static_cast<int>(sides[i])];
            for (std::size_t column = 0; column < vectorised; ++column) {
                gap[column] += factor * (point[column] - origin[column]);
            }
        }
        for (std::size_t column = vectorised; column < gap.size(); ++column) {
            float sum = 0;
            for (std::size_t i = 0; i < size(); ++i) {
                sum += factors[static_cast<int>(sides[i])] * (points_(i, column) - origin[column]);
            }
            gap[column] = sum;
        }
        float const length = std::sqrt(project(gap, gap));
        for (float& value : gap) {
            value = length > 0 ? value / length : 0;
        }
        return gap;
    }

    Matrix<float> points_;
    std::vector<Row> rows_;
    PaddedMatrix distances_;
    std::vector<std::size_t> nearest_;
};

Cut choose_cut(Units const& units, std::span<Unit const> block, std::uint64_t seed) {
    constexpr int attempts = 3;
    std::size_t const sample_size = std::clamp<std::size_t>(block.size() / 16, 128, 512);
    Sample const sample(units.positions(thin_out(block, sample_size)));
    Random random(derive_key(seed, block.size()));
    Cut best;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        std::size_t const a = random.below(sample.size());
        auto cut = sample.best_cut(sample.direction(a, random.below(sample.size())));
        if (cut.cost < best.cost) {
            best = std::move(cut);
        }
    }
    best.place = best.place * block.size() / sample.size();
    return best;
}

/// Keeps each side in its order, and returns the size of the first. Where rounding leaves a side
/// empty, the units are too close to tell apart, and the block is halved as it stands.
std::size_t apply_cut(Units const& units, std::span<Unit> block, Cut const& cut) {
    std::vector<float> heights(block.size());
    project_all(units.positions(), block, cut.direction, heights);
    std::vector<Unit> second(block.size());
    std::size_t firsts = 0;
    for (std::size_t i = 0; i < block.size(); ++i) {
        // Both stores and no branch, since the side is unpredictable.
        Unit const unit = block[i];
        second[i - firsts] = unit;
        block[firsts] = unit;
        firsts += heights[i] == cut.offset ? i < cut.place : heights[i] < cut.offset;
    }
    std::copy_n(second.begin(), block.size() - firsts,
                block.begin() + static_cast<std::ptrdiff_t>(firsts));
    return firsts == 0 || firsts == block.size() ? block.size() / 2 : firsts;
}

/// If the table has a heavy tail, moves it to the front, filled up to a whole block with the next
/// farthest units, and returns its size. Planes would scatter outliers over many blocks, where each
/// is alone with nothing to offset it.
std::size_t peel_outliers(Units const& units, std::span<Unit> order, std::size_t limit) {
    constexpr double heavy = 8;  // times the mean squared distance from the mean
    constexpr std::size_t units_for_mean = 1024;
    auto const mean = mean_point(units.positions(thin_out(order, units_for_mean)));
    std::vector<float> squares(units.count());
    for (Unit unit = 0; unit < squares.size(); ++unit) {
        squares[unit] = squared_distance(units.position(unit), mean);
    }
    double total = 0;
    for (Unit const unit : order) {  // whose rounding does not depend on the table's order
        total += squares[unit];
    }
    double const far = heavy * total / static_cast<double>(order.size());
    std::size_t const count =
        std::ranges::count_if(squares, [&](float square) { return square > far; });
    if (count == 0) {
        return 0;
    }
    std::vector<float> tail(std::max(count, limit) + 1);
    std::ranges::partial_sort_copy(squares, tail, std::greater());
    if (std::accumulate(tail.begin(), tail.end(), 0.0) <= far * static_cast<double>(tail.size())) {
        return 0;
    }
    auto const rest = std::ranges::stable_partition(
        order, [&](Unit unit) { return squares[unit] > tail.back(); });
    return order.size() - rest.size();
}

}  // namespace

std::vector<Unit> thin_out(std::span<Unit const> units, std::size_t count) {
    std::vector<Unit> chosen(std::min(count, units.size()));
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        chosen[i] = units[i * units.size() / chosen.size()];
    }
    return chosen;
}

std::vector<std::span<Unit>> cut_by_strata(Strata const& strata, std::span<Row> order,
                                           std::size_t limit) {
    std::ranges::stable_sort(order, {}, [&](Row row) { return strata.of(row); });
    std::size_t const count = (order.size() + limit - 1) / limit;
    std::vector<std::span<Unit>> blocks;
    for (std::size_t i = 0; i < count; ++i) {
        std::size_t const first = i * order.size() / count;
        blocks.push_back(order.subspan(first, (i + 1) * order.size() / count - first));
    }
    return blocks;
}

std::vector<std::span<Unit>> cut_into_blocks(
    Units const& units, std::span<Unit> order, std::size_t limit, std::uint64_t seed,
    Execution const& execution, std::function<void(Execution const&)> const& meanwhile) {
    std::vector<std::span<Unit>> blocks;
    std::vector<std::span<Unit>> large;
    auto const file = [&](std::span<Unit> side) {
        if (!side.empty()) {
            (side.size() > limit ? large : blocks).push_back(side);
        }
    };
    auto const cut_large_blocks = [&](Execution const& stage) {
        std::vector<std::span<Unit>> sides(2 * large.size());
        parallel_for(large.size(), stage, [&](std::size_t i, int) {
            std::size_t const firsts =
                apply_cut(units, large[i], choose_cut(units, large[i], seed));
            sides[2 * i] = large[i].first(firsts);
            sides[2 * i + 1] = large[i].subspan(firsts);
        });
        large.clear();
        std::ranges::for_each(sides, file);
    };
    auto const start = stage_of(execution, 0, 0);
    Execution const alone = {.threads = 1};
    parallel_for(2, order.size() > limit ? start : alone, [&](std::size_t task, int thread) {
        if (task == 0) {
            meanwhile(thread == 0 ? start : alone);
            return;
        }
        std::size_t const outliers = order.size() > limit ? peel_outliers(units, order, limit) : 0;
        file(order.first(outliers));
        file(order.subspan(outliers));
        cut_large_blocks(alone);
    });
    for (double level = 1; !large.empty(); ++level) {
        cut_large_blocks(stage_of(execution, level / (level + 8), (level + 1) / (level + 9)));
    }
    std::ranges::sort(blocks, {}, [](auto block) { return block.data(); });
    return blocks;
}

}  // namespace epitome::detail
