#include "split/methods/refined/block.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "geometry/distances.hpp"
#include "geometry/vectors.hpp"
#include "split/constraints/deal.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t rows_per_report = 64;

/// The rows that stand for each of a block's units, one unit after another.
struct Representatives {
    Points table;
    std::vector<Row> rows;
    std::vector<std::size_t> starts = {0};

    [[nodiscard]] std::size_t units() const { return starts.size() - 1; }
    [[nodiscard]] bool one_each() const { return rows.size() == units(); }
    [[nodiscard]] std::size_t count(std::size_t unit) const {
        return starts[unit + 1] - starts[unit];
    }

    /// Copies only a few rows at a time, since a block may be all of a very wide table.
    [[nodiscard]] Matrix<float> batch(std::size_t first, std::size_t most) const {
        return gather(table, std::span(rows).subspan(first, std::min(most, rows.size() - first)));
    }
};

/// The most rows that one unit may send, so that all send about `budget`.
std::size_t representatives_per_unit(Units const& units, std::span<Unit const> members,
                                     std::size_t budget) {
    if (units.are_rows()) {
        return 1;
    }
    std::vector<std::size_t> sizes(members.size());
    std::ranges::transform(members, sizes.begin(), [&](Unit unit) { return units.size(unit); });
    std::ranges::sort(sizes);
    for (std::size_t i = 0; i < sizes.size(); budget -= sizes[i++]) {
        if (std::size_t const each = budget / (sizes.size() - i); each < sizes[i]) {
            return std::max<std::size_t>(each, 1);
        }
    }
    return sizes.back();
}

Representatives representatives_of(Problem const& problem, std::span<Unit const> members,
                                   std::size_t budget) {
    Units const& units = problem.units();
    std::size_t const most = representatives_per_unit(units, members, budget);
    Representatives representatives = {problem.task().points};
    for (Unit const unit : members) {
        std::size_t const count = std::min(most, units.size(unit));
        for (std::size_t i = 0; i < count; ++i) {
            representatives.rows.push_back(units.row(unit, i * units.size(unit) / count));
        }
        representatives.starts.push_back(representatives.rows.size());
    }
    return representatives;
}

/// Calls `take(unit, means)` with the mean distances from each unit's rows to the points of
/// `others`.
template <class Take>
void for_each_mean(Representatives const& representatives, PointBlock const& others,
                   ProgressCallback const& progress, Take take) {
    constexpr std::size_t batch = 8;
    PaddedMatrix scratch;
    scratch.reshape(batch, others.size());
    AlignedVector<float> means(scratch.stride());
    std::size_t unit = 0;
    for (std::size_t row = 0; row < representatives.rows.size(); ++row) {
        if (row % batch == 0) {
            distances(representatives.batch(row, batch), others, scratch.from(0));
            progress(0);
        }
        add_scaled(means, 1 / static_cast<float>(representatives.count(unit)),
                   scratch[row % batch]);
        if (row + 1 == representatives.starts[unit + 1]) {
            take(unit++, std::span<float const>(means));
            std::ranges::fill(means, 0);
        }
    }
}

void measure_to_points(Representatives const& representatives, PointBlock const& others,
                       ProgressCallback const& progress, PaddedMatrix& out) {
    out.reshape(representatives.units(), others.size());
    if (!representatives.one_each()) {
        for_each_mean(representatives, others, progress, [&](std::size_t unit, auto means) {
            std::ranges::copy(means, out[unit].begin());
        });
        return;
    }
    for (std::size_t first = 0; first < out.rows(); first += rows_per_report) {
        distances(representatives.batch(first, rows_per_report), others, out.from(first));
        progress(0);
    }
}

void measure_between_units(Representatives const& representatives, ProgressCallback const& progress,
                           PaddedMatrix& out) {
    PointBlock const others(representatives.table, representatives.rows);
    if (representatives.one_each()) {
        measure_to_points(representatives, others, progress, out);
        return;
    }
    out.set_to_zeros(representatives.units(), representatives.units());
    for_each_mean(representatives, others, progress, [&](std::size_t unit, auto means) {
        for (std::size_t other = 0; other <= unit; ++other) {
            auto const theirs =
                means.subspan(representatives.starts[other], representatives.count(other));
            out[unit][other] = out[other][unit] =
                static_cast<float>(std::accumulate(theirs.begin(), theirs.end(), 0.0) /
                                   static_cast<double>(theirs.size()));
        }
    });
}

/// The mean of the matrix's rows under these weights.
AlignedVector<float> mean_row(PaddedMatrix const& matrix, std::span<float const> weights) {
    double const total = std::accumulate(weights.begin(), weights.end(), 0.0);
    AlignedVector<float> mean(matrix.stride());
    for (std::size_t i = 0; i < matrix.rows(); ++i) {
        add_scaled(mean, static_cast<float>(weights[i] / total), matrix[i]);
    }
    return mean;
}

}  // namespace

std::vector<Row> chain_through(PaddedMatrix const& distances) {
    constexpr float barred = std::numeric_limits<float>::infinity();
    AlignedVector<float> surcharges(distances.stride(), barred);
    std::fill_n(surcharges.begin(), distances.rows(), 0.0F);
    auto const first = distances[0].first(distances.rows());
    std::vector<Row> chain = {static_cast<Row>(std::ranges::max_element(first) - first.begin())};
    while (chain.size() < distances.rows()) {
        surcharges[chain.back()] = barred;
        chain.push_back(static_cast<Row>(index_of_least_sum(distances[chain.back()], surcharges)));
    }
    return chain;
}

void Block::load(Problem const& problem, std::span<Unit const> members, LabelsView all_labels) {
    Units const& all_units = problem.units();
    units = members;
    labels.assign(padded(size()), 0);
    classes.assign(padded(size()), immovable);
    sizes.assign(padded(size()), 0);
    // A loop of its own, so that its cache misses overlap.
    std::ranges::transform(units, labels.begin(), [&](Unit unit) { return all_labels[unit]; });
    parts.clear();
    Part movable_part = unassigned;
    can_change = false;
    for (std::size_t i = 0; i < size(); ++i) {
        Unit const unit = units[i];
        sizes[i] = static_cast<float>(all_units.size(unit));
        if (all_units.pin(unit) == unassigned) {
            classes[i] = all_units.are_rows() ? problem.strata().of(unit) : 0;
            can_change = can_change || (movable_part != unassigned && movable_part != labels[i]);
            movable_part = labels[i];
        }
        if (auto const place = std::ranges::lower_bound(parts, labels[i]);
            place == parts.end() || *place != labels[i]) {
            parts.insert(place, labels[i]);
        }
    }
    if (parts.size() < problem.parts()) {
        for (Part& label : std::span(labels).first(size())) {
            label = static_cast<Part>(std::ranges::lower_bound(parts, label) - parts.begin());
        }
    }
}

void Block::store(std::span<Part> all_labels) const {
    for (std::size_t i = 0; i < size(); ++i) {
        all_labels[units[i]] = parts[labels[i]];
    }
}

void Block::measure(Problem const& problem, PointBlock const& landmarks, std::size_t row_budget,
                    ProgressCallback const& progress) {
    auto const representatives = representatives_of(problem, units, row_budget);
    measure_to_points(representatives, landmarks, progress, to_landmarks);
    mean_to_landmarks = mean_row(to_landmarks, sizes);
    for (std::size_t i = 0; i < size(); ++i) {
        add_scaled(to_landmarks[i], -1, mean_to_landmarks);
    }
    if (can_change) {
        measure_between_units(representatives, progress, distances);
        problem.levels().add_distances(units, distances);
    }
}

void Block::deal_along_chain(Units const& all_units) {
    auto chain = chain_through(distances);
    std::erase_if(chain, [&](Row i) { return classes[i] == immovable; });
    auto const kind_of = [&](Row i) { return all_units.kind(units[i]); };
    std::ranges::stable_sort(chain, {}, kind_of);
    std::vector<Quota> quotas;
    for (auto first = chain.begin(); first != chain.end();) {
        auto const last =
            std::ranges::upper_bound(first, chain.end(), kind_of(*first), {}, kind_of);
        quotas.assign(parts.size(), {});
        for (auto i = first; i != last; ++i) {
            quotas[labels[*i]] = {labels[*i], quotas[labels[*i]].rows + 1};
        }
        std::erase_if(quotas, [](Quota quota) { return quota.rows == 0; });
        for (Part const part : spread_evenly(quotas)) {
            labels[*first++] = part;
        }
    }
}

double Block::weigh_distances() {
    auto const means = mean_row(distances, sizes);
    double const mean = dot(means, sizes) / std::accumulate(sizes.begin(), sizes.end(), 0.0);
    auto const product = [&](std::size_t a, std::size_t b) {
        return double{sizes[a]} * sizes[b] * (double{means[a]} + means[b] - mean - distances[a][b]);
    };
    std::vector<double> halves(size());
    for (std::size_t a = 0; a < size(); ++a) {
        halves[a] = product(a, a) / 2;
    }
    for (std::size_t a = 0; a < size(); ++a) {
        for (std::size_t b = 0; b < size(); ++b) {
            distances[a][b] = static_cast<float>(halves[a] + halves[b] - product(a, b));
        }
    }
    return mean;
}

}  // namespace epitome::detail
