/// Rows that lie near each other, and how often chance puts them so.
///
/// Around a point, the rows within a distance r grow as a power of r. The sample's nearest rows
/// give that power and its factor (Levina and Bickel, 2004), and so the rows to expect at a far
/// smaller distance. Candidates share a cell of a grid, which each hash function shifts at random.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>

#include "copies/likeness.hpp"
#include "core/vectorised.hpp"
#include "geometry/distances.hpp"
#include "geometry/folding.hpp"
#include "geometry/vectors.hpp"
#include "table/free_text.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t most_near_coordinates = 32;

double median_in(std::vector<double> values) {
    std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
    return values[values.size() / 2];
}

/// The value at this place of the sorted list, which is short and `padded`. To count takes no
/// branch.
float ranked(std::span<float const> values, std::size_t rank) {
    std::int32_t found = 0;  // The bits of numbers that are not negative sort as those do.
    for (std::size_t first = 0; first < values.size(); first += panel_width) {
        std::array<std::uint32_t, panel_width> below{};
        for (float const other : values) {
#pragma GCC unroll 2
            for (std::size_t i = 0; i < panel_width; ++i) {
                below[i] += other < values[first + i] ? 1 : 0;
            }
        }
        for (std::size_t i = 0; i < panel_width; ++i) {
            auto const bits = std::bit_cast<std::int32_t>(values[first + i]);
            found = std::max(found, below[i] <= static_cast<std::uint32_t>(rank) ? bits : 0);
        }
    }
    return std::bit_cast<float>(found);
}

/// The squares at the places `rank` / 2 and `rank` of the sorted list. Their number is a multiple
/// of `panel_width`, and `rank` is at most that.
EPITOME_VECTORISED std::pair<float, float> near_and_far(std::span<float const> squares,
                                                        std::size_t rank) {
    // The least of each lane bound the answer, and leave few values below it.
    std::array<float, 2 * panel_width> least;
    least.fill(std::numeric_limits<float>::infinity());
    for (std::size_t first = 0; first < squares.size(); first += panel_width) {
        float* const own = &least[first % least.size()];
        for (std::size_t lane = 0; lane < panel_width; ++lane) {
            own[lane] = std::min(own[lane], squares[first + lane]);
        }
    }
    float const bound = ranked(least, rank);
    std::array<float, most_sampled_for_copies + panel_width> few;
    std::size_t const count = copy_below(squares, bound, few.data());
    std::fill_n(&few[count], panel_width, bound);
    auto const listed = std::span(few).first(padded(count + 1));
    return {ranked(listed, rank / 2), ranked(listed, rank)};
}

class NearPoints final : public Likeness {
public:
    /// As `traits_of`.
    using Place =
        std::function<Points(RowBatch const&, std::size_t, std::size_t, std::vector<float>&)>;

    struct Space {
        Place place;
        /// A copy lies within this share of the distance to the sample's nearest rows, or a tight
        /// cluster would pass for one.
        double reach = 0;
        double grain = 0;  ///< Rounding hides any smaller distance.
        bool passes_over_zeros = false;
    };

    /// Null if the sample has too few points, or too few different ones.
    static std::unique_ptr<Likeness> of(Space space, RowBatch const& sample, std::size_t rows) {
        constexpr std::size_t least_points = 16;
        std::vector<float> values;
        std::vector<float> room;
        Points const all = space.place(sample, 0, sample.size(), room);
        for (std::size_t row = 0; row < all.rows(); ++row) {
            auto const point = all.row(row);
            if (!space.passes_over_zeros || std::ranges::count(point, 0) < std::ssize(point)) {
                values.insert(values.end(), point.begin(), point.end());
            }
        }
        Points const points(values.data(), values.size() / all.columns(), all.columns());
        if (points.rows() < least_points) {
            return nullptr;
        }
        auto near = std::make_unique<NearPoints>(std::move(space), points, sample.size(), rows);
        return near->radius_ > 0 ? std::move(near) : nullptr;
    }

    NearPoints(Space space, Points points, std::size_t sampled, std::size_t rows)
        : space_(std::move(space)),
          block_(points),
          squares_(block_.padded_size()),
          neighbours_(std::min<std::size_t>(32, points.rows() / 8 * 2)),
          rows_within_(static_cast<double>(neighbours_ * rows) / static_cast<double>(sampled)) {
        constexpr std::size_t probes = 48;
        bool const is_short = rows <= few_rows_to_search;
        width = points.columns();
        passes_over_zeros = space_.passes_over_zeros;
        hashes = is_short ? 4 : 2;
        least_rounds = is_short ? 4 : rows <= 4 * few_rows_to_search ? 2 : 1;
        most_rounds = 12;
        std::vector<double> distances;
        std::vector<double> roots;
        for (std::size_t i = 0; i < probes; ++i) {
            auto const [distance, root] = surroundings_of(points.row(i * points.rows() / probes));
            distances.push_back(distance);
            roots.push_back(root);
        }
        root_ = median_in(roots);
        // Beyond this radius a usual row would too often have a neighbour by chance.
        radius_ = median_in(distances) * std::pow((is_short ? 0.1 : 0.02) / rows_within_, root_);
        cells_per_unit_ = static_cast<float>(std::sqrt(width) / radius_ / (is_short ? 3 : 2));
        radius_ = radius_ > std::max(space_.grain, 1e-6) ? radius_ : 0;
    }

    [[nodiscard]] Points traits_of(RowBatch const& batch, std::size_t first, std::size_t count,
                                   std::vector<float>& room) const override {
        return space_.place(batch, first, count, room);
    }

    // A grid of more coordinates would part too many copies, so each takes some at random.
    [[nodiscard]] std::vector<PointHash> functions_for(std::size_t round) const override {
        constexpr std::size_t most_axes = 16;
        Random random(round);
        std::vector<PointHash> grids(hashes, {.cells_per_unit = cells_per_unit_});
        for (PointHash& grid : grids) {
            for (std::size_t j = 0; j < width; ++j) {
                grid.shifts.push_back(static_cast<float>(random.uniform()));
                grid.factors.push_back(j < most_axes ? static_cast<std::uint32_t>(random.bits() | 1)
                                                     : 0);
            }
            random.shuffle(grid.factors);
        }
        return grids;
    }

    [[nodiscard]] float distance(Traits one, Traits other) const override {
        float const square = squared_distance(one, other);
        return square < 4 * radius_ * radius_ ? square : std::numeric_limits<float>::infinity();
    }

    // The power at one point is rough, and the usual power may not hold there, so both count.
    [[nodiscard]] double chance(Traits one, Traits other) override {
        auto const [distance, root] = surroundings_of(one);
        double const gap = std::sqrt(squared_distance(one, other) + space_.grain * space_.grain);
        return gap >= space_.reach * distance
                   ? 1
                   : rows_within_ * std::pow(gap / distance, 2 / (root + root_));
    }

private:
    struct Surroundings {
        double distance;  ///< To the last of the sample's nearest rows.
        double root;      ///< One over the power.
    };

    // Copies among the nearest rows only make the power seem lower, which errs on the safe side.
    Surroundings surroundings_of(Traits point) {
        squared_distances({point.data(), 1, width}, block_, squares_);
        std::ranges::fill(std::span(squares_).subspan(block_.size()),
                          std::numeric_limits<float>::infinity());
        auto const [near, far] = near_and_far(squares_, neighbours_);
        double const root = std::log2(std::max(far / std::max<double>(near, 1e-30), 1.0)) / 2;
        return {std::sqrt(double{far}), std::clamp(root, 1 / static_cast<double>(width), 2.0)};
    }

    Space space_;
    PointBlock block_;
    AlignedVector<float> squares_;
    std::size_t neighbours_;
    double rows_within_;  ///< The table's rows for that many of the sample's.
    double root_ = 0;
    double radius_ = 0;
    float cells_per_unit_ = 0;
};

/// The step between a feature's values: 0 if none recurs, and nothing if it has only a few.
std::optional<double> step_of(Points sample, std::size_t feature) {
    constexpr std::size_t most_rows = 128;
    constexpr std::size_t least_values = 10;
    std::vector<float> values(std::min(sample.rows(), most_rows));
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = sample(i * sample.rows() / values.size(), feature);
    }
    std::ranges::sort(values);
    std::vector<double> steps;
    for (std::size_t i = 1; i < values.size(); ++i) {
        if (values[i] > values[i - 1]) {
            steps.push_back(values[i] - values[i - 1]);
        }
    }
    if (steps.size() + 1 < least_values) {
        return std::nullopt;
    }
    return steps.size() + 1 == values.size() ? 0 : median_in(steps);
}

}  // namespace

std::unique_ptr<Likeness> near_rows(RowBatch const& sample, std::size_t rows) {
    std::vector<std::size_t> features;
    double grain = 0;
    for (std::size_t j = 0; j < sample.points().columns(); ++j) {
        if (auto const step = step_of(sample.points(), j)) {
            features.push_back(j);
            grain = std::hypot(grain, *step / 2);
        }
    }
    if (features.size() < 2) {
        return nullptr;
    }
    Folding const folding(features.size(), most_near_coordinates);
    auto const place = [=](RowBatch const& batch, std::size_t first, std::size_t count,
                           std::vector<float>& room) {
        Points const points = slice(batch.points(), first, count);
        if (folding.width() == points.columns()) {
            return points;
        }
        room.resize(count * folding.width());
        for (std::size_t row = 0; row < count; ++row) {
            folding.fold(std::span(room).subspan(row * folding.width()),
                         [&](std::size_t i) { return points(row, features[i]); });
        }
        return Points(room.data(), count, folding.width());
    };
    return NearPoints::of({place, 0.3, grain}, sample, rows);
}

std::unique_ptr<Likeness> near_texts(RowBatch const& sample, std::size_t rows, std::size_t column) {
    auto const place = [column](RowBatch const& batch, std::size_t first, std::size_t count,
                                std::vector<float>& room) {
        room.resize(count * text_sketch_width);
        for (std::size_t row = 0; row < count; ++row) {
            std::copy_n(&batch.texts(first + row, column * text_sketch_width), text_sketch_width,
                        &room[row * text_sketch_width]);
        }
        return Points(room.data(), count, text_sketch_width);
    };
    return NearPoints::of({place, 0.55, 0, true}, sample, rows);
}

}  // namespace epitome::detail
