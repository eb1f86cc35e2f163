#include "split/pieces/row_sorting.hpp"

#include <algorithm>
#include <numeric>

#include "sharing/combine.hpp"
#include "split/constraints/sizes.hpp"
#include "split/methods/registry.hpp"
#include "split/pieces/regions.hpp"

namespace epitome::detail {
namespace {

/// The rows in batches in which the groups are whole, with what decides their regions.
class AnchoredRows {
public:
    using Visit =
        std::function<void(RowBatch const&, std::span<std::int32_t const> groups, Anchors const&)>;

    AnchoredRows(EncodedRows& rows, std::size_t columns, std::size_t budget)
        : rows_(rows), columns_(columns) {
        if (!rows.format.has_groups || rows.held() != nullptr) {
            return;
        }
        constexpr std::size_t bytes_per_bin = 4 << 20;
        std::size_t const bytes = rows.format.record_bytes();
        std::size_t const ranks = rows.team().size;
        auto& bins = groups_.emplace(ranks * (1 + rows.count() * bytes / bytes_per_bin / ranks),
                                     budget, rows.streaming());
        rows.drain([&](RowBatch const& batch) {
            rows.format.write(batch, [&](std::size_t i) {
                return bins.extend(batch.groups[i] % bins.count(), bytes);
            });
        });
        bins.deliver(ranks);
    }

    /// It may show more rows than are `wanted`. Without a filter, it shows them for the last time.
    void for_each(Visit const& visit, EncodedRows::Filter const& wanted,
                  Execution const& execution) {
        auto const show = [&](RowBatch const& batch) {
            auto const groups = codes_by_appearance(batch.groups);
            Points const positions(batch.points().values().data(), batch.size(), columns_);
            visit(batch, groups, Anchors(positions, groups, batch.numbers));
        };
        if (!groups_) {
            wanted && !rows_.format.has_groups ? rows_.for_each(show, wanted, execution)
                                               : rows_.drain(show, execution);
            return;
        }
        for (auto bin = rows_.team().rank; bin < groups_->count(); bin += rows_.team().size) {
            show(rows_.format.read(wanted ? groups_->read(bin) : groups_->take(bin)));
        }
    }

private:
    EncodedRows& rows_;
    std::size_t columns_;  ///< All of them, or none if a region may be any rows.
    std::optional<Bins> groups_;
};

/// What the regions hold that the shares count: in each part, and in a last column what is free.
struct Holdings {
    std::size_t parts;
    std::vector<std::size_t> counts;

    void add(RowBatch const& batch, std::span<std::int32_t const> groups,
             std::span<Row const> regions, bool counts_groups) {
        Labels pins(batch.fixed.empty() ? 0 : groups.size(), unassigned);
        for (std::size_t i = 0; i < pins.size(); ++i) {
            pins[groups[i]] = std::max(pins[groups[i]], batch.fixed[i]);
        }
        for (std::size_t i = 0, seen = 0; i < batch.size(); ++i) {
            if (counts_groups && std::cmp_less(groups[i], seen)) {
                continue;
            }
            ++seen;
            Part const own = batch.fixed.empty() ? unassigned : batch.fixed[i];
            Part const part = own == unassigned && !pins.empty() ? pins[groups[i]] : own;
            ++counts[regions[i] * (parts + 1) + (part == unassigned ? parts : part)];
        }
    }

    /// What is free goes to the parts in proportion to what each lacks.
    [[nodiscard]] Counts sizes(Regions const& regions, SplitOptions const& options,
                               std::size_t divisor) const {
        Counts const held(counts, regions.count(), parts + 1);
        auto const totals = part_totals(held);
        std::size_t const all = std::reduce(totals.begin(), totals.end());
        auto shares = options.shares;
        if (totals.back() > 0 && totals.back() < all) {
            std::ranges::transform(apportion(all, options.shares), totals, shares.begin(),
                                   [](auto due, auto has) { return due - std::min(due, has); });
        }
        std::vector<std::size_t> free(regions.count());
        for (std::size_t region = 0; region < free.size(); ++region) {
            free[region] = held(region, parts);
        }
        bool const counts_free_rows = totals.back() == all && !options.counts_groups;
        auto drawn = regions.draw_sizes(free, shares, options.seed, counts_free_rows ? divisor : 1);
        for (std::size_t region = 0; region < free.size(); ++region) {
            std::ranges::transform(drawn.row(region), held.row(region), drawn.row(region).begin(),
                                   std::plus());
        }
        return drawn;
    }
};

}  // namespace

SortedRows::SortedRows(EncodedRows& rows, SplitOptions const& options, RoutePlan const& route,
                       std::size_t budget)
    : rows_(rows) {
    auto const& format = rows.format;
    bool const are_near = method_of(options).regions == RegionNeed::near_rows;
    std::size_t const columns = are_near ? format.features : 0;
    budget /= format.has_groups ? 2 : 1;
    AnchoredRows anchored(rows, columns, budget);
    // Groups may cross strata, and then all rows count as one.
    bool const cuts_strata = format.has_strata && !format.has_groups;
    auto const is_sampled = [&](Row row) { return RegionSample::takes(row, format.features); };

    RegionSample sample;
    auto const add_to_sample = [&](RowBatch const& batch, auto /*groups*/, Anchors const& anchors) {
        for (std::size_t i = 0; i < batch.size(); ++i) {
            if (is_sampled(batch.numbers[i])) {
                sample.add(batch.numbers[i], anchors[i], cuts_strata ? batch.strata[i] : 0);
            }
        }
    };
    if (columns > 0) {
        anchored.for_each(add_to_sample, is_sampled, {});
    }
    Regions const regions(std::exchange(sample, {}), columns, region_rows(format.features),
                          cuts_strata ? rows.stratum_rows : std::vector{rows.count()}, rows.team());

    if (rows.held() != nullptr) {
        members_.resize(regions.count());
    } else {
        records_.emplace(regions.count(), budget, rows.streaming());
    }
    std::size_t const parts = options.shares.size();
    Holdings holdings{parts, std::vector<std::size_t>(regions.count() * (parts + 1))};
    std::size_t const bytes = format.record_bytes();
    auto const sort = [&](RowBatch const& batch, auto groups, Anchors const& anchors) {
        std::vector<Row> region_of(batch.size());
        for (std::size_t i = 0; i < batch.size(); ++i) {
            region_of[i] =
                static_cast<Row>(regions.of(anchors[i], cuts_strata ? batch.strata[i] : 0));
            if (!records_) {
                members_[region_of[i]].push_back(batch.numbers[i]);
            }
        }
        holdings.add(batch, groups, region_of, options.counts_groups);
        if (records_) {
            format.write(batch,
                         [&](std::size_t i) { return records_->extend(region_of[i], bytes); });
        }
    };
    anchored.for_each(sort, {}, options.execution);
    add_up(rows.team(), holdings.counts);
    if (records_) {
        records_->deliver(rows.team().size);
    }
    sizes_ = holdings.sizes(regions, options, route.groups.divisor);
}

RowBatch SortedRows::take(std::size_t region) {
    if (!records_) {
        return rows_.format.gather(*rows_.held(), std::exchange(members_[region], {}));
    }
    return rows_.format.read([&] {
        std::scoped_lock const lock(records_in_use_);
        return records_->take(region);
    }());
}

}  // namespace epitome::detail
