#include "split/job/split_plan.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "epitome/table/spelling.hpp"
#include "score/sample_names.hpp"
#include "split/job/allocation_rules.hpp"
#include "split/job/split_advice.hpp"
#include "split/methods/design/biased_coin.hpp"
#include "split/methods/registry.hpp"
#include "split/pipeline.hpp"

namespace epitome {

void check_part_names(std::span<std::string const> names) {
    constexpr std::size_t longest = 100;
    auto const is_unfit = [](unsigned char letter) {
        return letter < ' ' || std::string_view("/\\\"',;|:*?<>").find(static_cast<char>(letter)) !=
                                   std::string_view::npos;
    };
    std::set<std::string> seen;
    for (auto const& name : names) {
        if (name.empty() || name.size() > longest || name.find_first_of(".=+-@#") == 0 ||
            std::ranges::any_of(name, is_unfit)) {
            throw InputError(fmt::format(
                "a part cannot be called {}. Its name stands in cells and in files' names, so "
                "begin it with a letter or a digit, and leave out slashes, quotes and separators",
                excerpt(name)));
        }
        if (is_missing_mark(name)) {
            throw InputError(
                fmt::format("a part called {} would be read as a missing cell", excerpt(name)));
        }
        if (!seen.insert(lower_case(name)).second) {
            throw InputError(fmt::format("two parts are called {}", excerpt(name)));
        }
    }
}

namespace detail {
namespace {

/// The selection under which the method can work with a `LevelColumn`, if it and its constraints
/// can.
Selection selection_for(SplitRequest const& request) {
    constexpr std::size_t most_parts = 100;
    auto const& options = request.options;
    auto const method = method_of(options_with_method(request));
    auto selection = request.selection;
    selection.keeps_level_codes =
        method.takes_level_codes &&
        (!method.balances ||
         (!options.counts_groups && options.fixed.empty() && options.apart.empty() &&
          selection.apart.empty() && std::max(options.shares.size(), request.folds) <= most_parts));
    return selection;
}

}  // namespace

SplitOptions options_with_method(SplitRequest const& request) {
    auto options = request.options;
    if (options.method.empty()) {
        options.method = options.is_allocation ? nearly_random_name : SplitOptions().method;
    }
    options.are_folds = options.are_folds || request.folds > 0;
    return options;
}

SplitPlan::SplitPlan(SplitRequest request, std::vector<Message>& warnings)
    : options(options_with_method(request)) {
    if (options.is_allocation) {
        refuse_repeated_participants(request);
    }
    if (!options.apart.empty() || !request.selection.apart.empty()) {
        apart_names = sample_names(request.table, request.selection);
    }
    table.prepare(std::move(request.table), selection_for(request), warnings);
    settle(request, warnings);
}

SplitPlan::SplitPlan(TablePieces const& pieces, SplitRequest request, Streaming const& streaming,
                     std::vector<Message>& warnings)
    : options(options_with_method(request)) {
    table.prepare(pieces, selection_for(request), streaming, options.execution, warnings);
    settle(request, warnings);
}

void SplitPlan::take_targets(NamedTable const& targets, std::vector<Message>& warnings) {
    if (targets.rows() != table.report.rows()) {
        throw InputError(fmt::format("the target has {} values, but the table has {} rows",
                                     targets.rows(), table.report.rows()));
    }
    HeldTable const held(targets);
    held.locating([&] {
        TargetCoder const coder(held, warnings);
        target_values_.assign(coder.targets().size(), std::vector<double>(held.rows()));
        held.TypedTable::for_each(
            [&](Piece piece) { coder.write(piece, target_values_, piece.front().first); });
        for (std::size_t t = 0; t < target_values_.size(); ++t) {
            options.targets.push_back({target_values_[t], coder.targets()[t].has_classes});
        }
    });
}

void SplitPlan::settle(SplitRequest& request, std::vector<Message>& warnings) {
    auto& rows = *table.rows;
    auto const& encoded = table.report.encoded;
    request.options.groups = options.groups.empty() ? std::span(encoded.groups) : options.groups;
    fit_to_capacities(request, rows.count());
    capacities = request.capacities;
    part_names = request.part_names;
    options.shares = shares_of(request, rows.count());
    check_part_names(request.part_names);
    if (auto const& names = request.part_names;
        !names.empty() && names.size() != options.shares.size()) {
        throw InputError(
            fmt::format("there are {} names for {} parts", names.size(), options.shares.size()));
    }
    options.level_columns = level_columns_of(encoded);
    options.apart = options.apart.empty() ? std::span(table.apart) : options.apart;
    has_groups = rows.format.has_groups || !options.groups.empty();
    (has_groups ? check_lists : check_split)(rows.count(), options);
    if (options.targets.empty()) {
        options.targets = table.encoder->targets();
        if (!headings_of(request.target_table).empty()) {
            take_targets(request.target_table, warnings);
        }
    }
    listed_strata_ = options.strata;
    stratum_names_ = std::move(request.stratum_names);
    warn_of_unused_options(options, request.selection, has_groups, warnings);
    constexpr double seconds_per_day = 86'400;
    options.gap *= table.encoder->is_ordered_by_dates() ? seconds_per_day : 1;
    Stopwatch const clock;
    copies = take_constraints(rows, options);
    seconds_on_copies = clock.seconds();
    if (!copies.warning.empty()) {
        warnings.emplace_back(copies.warning);
    }
    if (rows.held() != nullptr) {
        options = of_held_rows_.emplace(*rows.held(), options);
        target_values_.clear();
    }
    if (has_groups) {
        warn_of_few_groups(options, warnings);
    }
}

std::string SplitPlan::name_of_stratum(std::size_t stratum) const {
    if (listed_strata_.empty()) {
        return excerpt(table.encoder->strata().name_of(stratum));
    }
    auto const dense = dense_codes(listed_strata_);
    std::size_t const row = std::ranges::find(dense, stratum) - dense.begin();
    auto const code = static_cast<std::size_t>(listed_strata_[row]);
    return code < stratum_names_.size() ? excerpt(stratum_names_[code])
                                        : fmt::format("that of row {}", row + 1);
}

}  // namespace detail
}  // namespace epitome
