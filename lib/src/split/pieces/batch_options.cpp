#include "split/pieces/batch_options.hpp"

#include <algorithm>
#include <memory>

#include "epitome/core/random.hpp"
#include "geometry/row_order.hpp"
#include "sharing/meeting.hpp"
#include "split/constraints/strata.hpp"
#include "table/groups.hpp"

namespace epitome::detail {
namespace {

/// Fills one list of every batch with what `entry_of` gives for the rows' numbers.
template <class ListOf, class EntryOf>
void overlay(EncodedRows& rows, ListOf list_of, EntryOf entry_of) {
    rows.amend([=](RowBatch& batch) {
        auto& list = std::invoke(list_of, batch);
        list.resize(batch.size());
        std::ranges::transform(batch.numbers, list.begin(), entry_of);
    });
}

template <class T>
auto entries_of(std::span<T const> list) {
    return [list](Row row) { return list[row]; };
}

void take_lists(EncodedRows& rows, SplitOptions const& options) {
    auto& format = rows.format;
    if (!options.groups.empty()) {
        format.has_groups = true;
        overlay(rows, &RowBatch::groups,
                [groups = options.groups](Row row) { return derive_key(1, groups[row]); });
    }
    if (!options.strata.empty()) {
        format.has_strata = true;
        auto const strata = std::make_shared<std::vector<Stratum>>(dense_codes(options.strata));
        rows.stratum_rows.assign(std::ranges::max(*strata) + 1, 0);
        std::ranges::for_each(*strata, [&](Stratum stratum) { ++rows.stratum_rows[stratum]; });
        overlay(rows, &RowBatch::strata, [strata](Row row) { return (*strata)[row]; });
    }
    if (!options.keys.empty()) {
        format.has_keys = true;
        overlay(rows, &RowBatch::keys, entries_of(options.keys));
    }
    if (!options.fixed.empty()) {
        format.has_fixed = true;
        overlay(rows, &RowBatch::fixed, entries_of(options.fixed));
    }
    format.targets = options.targets.size();
    for (std::size_t t = 0; t < format.targets; ++t) {
        auto const list_of = [t](RowBatch& batch) -> auto& {
            batch.targets.resize(std::max(batch.targets.size(), t + 1));
            return batch.targets[t];
        };
        if (!options.targets[t].values.empty()) {
            overlay(rows, list_of, entries_of(options.targets[t].values));
        }
    }
}

}  // namespace

void take_constraints(EncodedRows& rows, SplitOptions& options) {
    take_lists(rows, options);
    if (std::exchange(options.keep_duplicates_together, false)) {
        merge_groups(rows, linked_groups(rows, [](RowBatch const& batch, std::size_t i) {
                         return batch.fingerprints.empty() ? hash_row(batch.points().row(i), 0)
                                                           : batch.fingerprints[i];
                     }));
        options.groups = {};
    }
}

BatchOptions::BatchOptions(RowBatch const& batch, SplitOptions const& of_table)
    : SplitOptions(of_table), group_codes(codes_by_appearance(batch.groups)) {
    groups = group_codes;
    strata = batch.strata;
    keys = batch.keys;
    fixed = batch.fixed;
    for (std::size_t t = 0; t < targets.size(); ++t) {
        targets[t].values = batch.targets[t];
    }
}

}  // namespace epitome::detail
