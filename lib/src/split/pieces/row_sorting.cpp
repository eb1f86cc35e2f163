#include "split/pieces/row_sorting.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "core/parallel.hpp"
#include "split/pieces/combine.hpp"

namespace epitome::detail {
namespace {

using BatchVisitor = std::function<void(RowBatch const&)>;

/// Bins of some megabytes, in which groups are whole.
Bins gather_groups(PieceEncoder const& encoder, std::size_t rows, std::size_t budget,
                   Streaming const& streaming) {
    constexpr std::size_t bytes_per_bin = 4 << 20;
    auto const& format = encoder.format();
    std::size_t const ranks = streaming.team.size;
    std::string record(format.record_bytes(), 0);
    Bins bins(ranks * (1 + rows * record.size() / bytes_per_bin / ranks), budget, streaming);
    std::vector<std::size_t> counts(bins.count());
    encoder.for_each(false, [&](RowBatch const& batch) {
        for (std::size_t i = 0; i < batch.numbers.size(); ++i) {
            format.write(batch, i, record);
            bins.add(batch.group_keys[i] % bins.count(), record);
            ++counts[batch.group_keys[i] % bins.count()];
        }
    });
    add_up(streaming.team, counts);
    if (std::ranges::max(counts) >
        4 * bytes_per_bin / record.size() + region_rows(format.features)) {
        throw NeedsWholeTable("a " + mention("group") + " is too large");
    }
    bins.deliver(ranks);
    return bins;
}

struct Outlook {
    RegionSample sample;
    GroupSizes groups;

    auto fields() {
        return std::tie(sample.positions, sample.ties, sample.strata, sample.rows, groups);
    }

    void merge(Outlook const& other) {
        sample.merge(other.sample);
        groups.merge(other.groups);
    }
};

/// The sample's positions in the table's order, thinned to about a thousand.
Matrix<float> some_rows_of(RegionSample const& sample, std::size_t columns) {
    constexpr std::size_t most = 1000;
    std::vector<Row> order(sample.rows.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](Row i) { return sample.rows[i]; });
    std::vector<Row> kept(std::min(most, order.size()));
    for (std::size_t i = 0; i < kept.size(); ++i) {
        kept[i] = order[i * order.size() / kept.size()];
    }
    return gather({sample.positions.data(), order.size(), columns}, kept);
}

void check_regions(TableShape const& shape, SplitOptions const& options) {
    if (shape.rows <= least_rows_for_regions(shape.columns)) {
        throw NeedsWholeTable("the table has too few rows to be cut");
    }
    if (!has_regions(shape, options)) {
        throw NeedsWholeTable(has_regions({shape.rows, shape.columns, shape.strata}, options)
                                  ? "the groups are too large"
                                  : "there are too many parts or strata");
    }
}

}  // namespace

SortedRows sort_into_regions(PieceEncoder const& encoder, std::size_t rows,
                             SplitOptions const& options, std::size_t budget,
                             Streaming const& streaming) {
    auto const& format = encoder.format();
    auto const& team = streaming.team;
    TableShape shape{rows, format.features, encoder.stratum_rows().size()};
    if (format.features == 0) {
        throw NeedsWholeTable("no column varies");
    }
    check_regions(shape, options);
    std::optional<Bins> groups;
    if (format.has_groups) {
        budget /= 2;
        groups = gather_groups(encoder, rows, budget, streaming);
    }
    auto const for_each_batch = [&](bool is_sample, BatchVisitor const& visit) {
        if (!groups) {
            encoder.for_each(is_sample, visit, is_sample ? Execution() : options.execution);
        }
        for (auto bin = team.rank; groups && bin < groups->count(); bin += team.size) {
            visit(format.read(is_sample ? groups->read(bin) : groups->take(bin)));
        }
    };
    auto const stratum_of = [&](RowBatch const& batch, std::size_t i) {
        return format.has_strata && !format.has_groups ? batch.strata[i] : 0;
    };

    Outlook outlook;
    for_each_batch(true, [&](RowBatch const& batch) {
        Anchors const anchors(batch.points, batch.groups, batch.numbers);
        outlook.groups.merge(anchors.group_sizes());
        for (std::size_t i = 0; i < batch.numbers.size(); ++i) {
            if (RegionSample::takes(batch.numbers[i], format.features)) {
                outlook.sample.add(batch.numbers[i], anchors[i], stratum_of(batch, i));
            }
        }
    });
    combine(team, outlook);
    shape.groups = outlook.groups;
    check_regions(shape, options);
    Regions const regions(outlook.sample, format.features,
                          groups ? std::vector{rows} : encoder.stratum_rows());
    SortedRows sorted{Bins(regions.count(), budget, streaming),
                      {},
                      shape.groups,
                      some_rows_of(std::exchange(outlook.sample, {}), format.features)};

    std::vector<std::size_t> lengths(regions.count());
    std::string record(format.record_bytes(), 0);
    for_each_batch(false, [&](RowBatch const& batch) {
        Anchors const anchors(batch.points, batch.groups, batch.numbers);
        for (std::size_t i = 0; i < batch.numbers.size(); ++i) {
            std::size_t const region = regions.of(anchors[i], stratum_of(batch, i));
            format.write(batch, i, record);
            sorted.regions.add(region, record);
            ++lengths[region];
        }
    });
    groups.reset();
    add_up(team, lengths);
    sorted.regions.deliver(team.size);
    sorted.sizes = regions.draw_sizes(lengths, options, shape.groups.divisor);
    return sorted;
}

}  // namespace epitome::detail
