#include "split/job/split_plan.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "epitome/table/spelling.hpp"
#include "score/sample_names.hpp"
#include "split/job/split_advice.hpp"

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

void detail::check_part_names(std::span<std::string const> names, std::size_t parts) {
    epitome::check_part_names(names);
    if (!names.empty() && names.size() != parts) {
        throw InputError(fmt::format("there are {} names for {} parts", names.size(), parts));
    }
}

std::string detail::method_of(SplitRequest const& request) {
    bool const has_target = !request.options.targets.empty() || !request.selection.target.empty() ||
                            !headings_of(request.target_table).empty();
    return !request.options.method.empty() ? request.options.method
           : has_target                    ? "holdout"
                                           : "fair";
}

bool detail::takes_level_codes(SplitRequest const& request) {
    constexpr std::size_t most_parts = 100;
    auto const& options = request.options;
    auto const method = method_of(request);
    return (method == "fair" || method == "holdout" || method == "refined") &&
           !options.own_method && !options.counts_groups && options.fixed.empty() &&
           options.apart.empty() && request.selection.apart.empty() &&
           std::max(options.shares.size(), request.folds) <= most_parts;
}

std::vector<LevelColumn> detail::level_columns_of(EncodedTable const& table) {
    std::vector<LevelColumn> columns;
    for (std::size_t j = 0; j < table.features.size(); ++j) {
        if (table.features[j].kind == Feature::Kind::level_code) {
            columns.push_back({j, table.columns[table.features[j].column].weight});
        }
    }
    return columns;
}

detail::SplitPlan::SplitPlan(SplitRequest request, std::vector<Message>& warnings)
    : options(request.options) {
    options.method = method_of(request);
    request.selection.keeps_level_codes = takes_level_codes(request);
    if (!options.apart.empty() || !request.selection.apart.empty()) {
        apart_names = sample_names(request.table, request.selection);
    }
    targets = Targets(request, warnings);
    auto const stratum_cells = cells_of_strata(request);
    table = prepare(std::move(request.table), request.selection, warnings);
    auto const& encoded = table.report.encoded;
    options.groups = options.groups.empty() ? std::span(encoded.groups) : options.groups;
    request.options.groups = options.groups;
    options.shares = shares_of(request, table.report.rows());
    check_part_names(request.part_names, options.shares.size());
    options.level_columns = level_columns_of(encoded);
    options.apart = options.apart.empty() ? std::span(table.apart) : options.apart;
    options.strata = options.strata.empty() ? std::span(encoded.strata) : options.strata;
    stratum_names = stratum_cells.empty() ? std::move(request.stratum_names)
                                          : names_of_strata(stratum_cells, options.strata);
    options.targets = options.targets.empty() ? targets.views() : options.targets;
    warn_of_unused_options(options, request.selection, warnings);
    warn_of_few_groups(options, warnings);
}

}  // namespace epitome
