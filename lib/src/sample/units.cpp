#include "sample/units.hpp"

#include <algorithm>

#include "sharing/combine.hpp"
#include "sharing/meeting.hpp"

namespace epitome::detail {
namespace {

std::size_t bins_for(EncodedRows const& rows) {
    constexpr std::size_t bytes_per_bin = 4 << 20;
    std::size_t const ranks = rows.team().size;
    return ranks * (1 + rows.count() * rows.format.record_bytes() / bytes_per_bin / ranks);
}

}  // namespace

RowFormat unit_format(RowFormat const& rows) {
    return {.features = rows.features,
            .targets = rows.targets,
            .has_groups = rows.has_groups,
            .has_strata = rows.has_strata,
            .has_order = rows.has_order};
}

Clusters::Clusters(EncodedRows const& rows)
    : bins_(bins_for(rows), side_budget(rows.streaming()), rows.streaming()) {
    auto const& team = rows.team();
    auto const of_rows = unit_format(rows.format);
    std::size_t const row_bytes = of_rows.record_bytes();
    Bins members(bins_.count(), side_budget(rows.streaming()), rows.streaming());
    rows.for_each([&](RowBatch const& batch) {
        of_rows.write(batch, [&](std::size_t i) {
            return members.extend(batch.groups[i] % members.count(), row_bytes);
        });
    });
    members.deliver(team.size);

    auto format = of_rows;
    format.targets = 1;
    std::size_t const bytes = format.record_bytes();
    std::size_t count = 0;
    for (auto bin = team.rank; bin < bins_.count(); bin += team.size) {
        auto const clusters = summarise(of_rows.read(members.take(bin)), format);
        format.write(clusters, [&](std::size_t /*i*/) { return bins_.extend(bin, bytes); });
        count += clusters.size();
    }
    std::vector totals = {count, crossing_strata_};
    add_up(team, totals);
    crossing_strata_ = totals[1];
    auto const pass = [this, format, &team](EncodedRows::Change const& visit, auto const&...) {
        for (auto bin = team.rank; bin < bins_.count(); bin += team.size) {
            auto batch = format.read(bins_.read(bin));
            visit(batch);
        }
    };
    units_.emplace(totals[0], format, pass, rows.streaming());
    units_->stratum_rows = rows.stratum_rows;
}

RowBatch Clusters::summarise(RowBatch const& rows, RowFormat const& format) {
    auto const codes = codes_by_appearance(rows.groups);
    std::vector<Row> firsts;
    for (Row i = 0; i < codes.size(); ++i) {
        if (std::cmp_equal(codes[i], firsts.size())) {
            firsts.push_back(i);
        }
    }
    auto without_counts = format;
    without_counts.targets = 0;
    auto clusters = without_counts.gather(rows, firsts);
    auto& counts = clusters.targets.emplace_back(firsts.size(), 0);
    std::ranges::fill(clusters.order, 0);
    std::vector<bool> crosses(firsts.size());
    for (std::size_t i = 0; i < codes.size(); ++i) {
        std::size_t const cluster = codes[i];
        auto const share = static_cast<float>(1 / ++counts[cluster]);
        auto const mean = clusters.own_points.row(cluster);
        std::ranges::transform(
            mean, rows.points().row(i), mean.begin(),
            [&](float so_far, float x) { return so_far + share * (x - so_far); });
        if (format.has_order) {
            clusters.order[cluster] += rows.order[i];
        }
        crosses[cluster] = crosses[cluster] || stratum_of(rows, i) != stratum_of(clusters, cluster);
    }
    crossing_strata_ += std::ranges::count(crosses, true);
    return clusters;
}

}  // namespace epitome::detail
