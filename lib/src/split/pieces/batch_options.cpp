#include "split/pieces/batch_options.hpp"

#include <algorithm>
#include <memory>

#include <fmt/format.h>
#include "copies/copies.hpp"
#include "epitome/core/random.hpp"
#include "geometry/row_order.hpp"
#include "sharing/meeting.hpp"
#include "split/constraints/strata.hpp"
#include "split/methods/registry.hpp"
#include "table/groups.hpp"
#include "table/slice.hpp"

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
    if (!options.order.empty()) {
        format.has_order = true;
        overlay(rows, &RowBatch::order, entries_of(options.order));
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

void check_order(RowFormat const& format, SplitOptions const& options) {
    if (!format.has_order && options.gap != 0) {
        throw InputError(mention("gap") + " needs " + mention("order"));
    }
    if (!format.has_order) {
        return;
    }
    if (!(options.gap >= 0)) {
        throw InputError(mention("gap") + " cannot be negative");
    }
    for (auto const& [is_given, option] :
         {std::pair{format.has_groups, "group"},
          {format.has_strata || options.tags.columns() > 0, "stratify"},
          {!options.apart.empty(), "apart"},
          {options.keep_duplicates_together, "keep-duplicates-together"},
          {options.method != SplitOptions().method || options.own_method, "method"}}) {
        if (is_given) {
            throw InputError(mention("order") +
                             " alone decides each row's part, so it cannot go with " +
                             mention(option));
        }
    }
}

CopiesFound keep_copies_together(EncodedRows& rows, SplitOptions const& options) {
    constexpr std::size_t most_parts = 10'000;
    auto const sizes = part_sizes(rows.count(), options.shares);
    // Each part must be able to take any set, and still have room to make up for it.
    std::size_t const largest = std::ranges::min(sizes) / 2;
    if (largest < 2 || sizes.size() > most_parts) {
        return {};
    }
    auto const copies = find_copies(rows, options.targets, largest);
    CopiesFound found{copies.members().size(), copies.sizes().size()};
    if (found.rows == 0) {
        return found;
    }
    auto merged = linked_groups(rows, [&](RowBatch const& batch, std::size_t i) {
        auto const& members = copies.members();
        auto const member =
            std::ranges::lower_bound(members, batch.numbers[i], {}, &KeySets::Pair::first);
        return member != members.end() && member->first == batch.numbers[i]
                   ? derive_key(0, member->second)
                   : missing_hash;
    });
    if (rows.format.has_groups) {
        KeyCensus census(rows.count(), rows.streaming());
        rows.for_each([&](RowBatch const& batch) { census.add(batch.groups); });
        auto const small = merged.up_to(census.counts().distinct * largest / rows.count());
        if (small.members().size() < merged.members().size()) {
            found = {
                .warning = fmt::format(
                    "{} rows are copies or near copies of rows in other groups. The groups are "
                    "too few to be merged, so some copies may be in different parts",
                    found.rows)};
        }
        merged = small;
    }
    merge_groups(rows, std::move(merged));
    return found;
}

}  // namespace

CopiesFound take_constraints(EncodedRows& rows, SplitOptions& options) {
    take_lists(rows, options);
    check_order(rows.format, options);
    bool const keeps_copies = !std::exchange(options.frees_copies, true) && options.apart.empty() &&
                              !options.is_allocation && !rows.format.has_order &&
                              method_of(options).constrained != nullptr;
    auto copies = keeps_copies ? keep_copies_together(rows, options) : CopiesFound();
    rows.drop_texts();
    if (std::exchange(options.keep_duplicates_together, false)) {
        merge_groups(rows, linked_groups(rows, [](RowBatch const& batch, std::size_t i) {
                         return batch.fingerprints.empty() ? hash_row(batch.points().row(i), 0)
                                                           : batch.fingerprints[i];
                     }));
        options.groups = {};
    }
    return copies;
}

BatchOptions::BatchOptions(RowBatch const& batch, SplitOptions const& of_table)
    : SplitOptions(of_table), group_codes(codes_by_appearance(batch.groups)) {
    groups = group_codes;
    strata = batch.strata;
    if (batch.keys.empty() && batch.numbers.back() >= batch.size()) {
        row_keys.assign(batch.numbers.begin(), batch.numbers.end());
    }
    keys = batch.keys.empty() ? row_keys : batch.keys;
    order = batch.order;
    fixed = batch.fixed;
    for (std::size_t t = 0; t < targets.size(); ++t) {
        targets[t].values = batch.targets[t];
    }
}

}  // namespace epitome::detail
