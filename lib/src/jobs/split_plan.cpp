#include "jobs/split_plan.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "epitome/core/text.hpp"
#include "epitome/table/spelling.hpp"
#include "jobs/sample_names.hpp"
#include "jobs/split_advice.hpp"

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

detail::SplitPlan::SplitPlan(SplitRequest request, std::vector<Message>& warnings)
    : options(request.options) {
    check_part_names(request.part_names);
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
    if (!request.part_names.empty() && request.part_names.size() != options.shares.size()) {
        throw InputError(fmt::format("there are {} names for {} parts", request.part_names.size(),
                                     options.shares.size()));
    }
    options.apart = options.apart.empty() ? std::span(table.apart) : options.apart;
    options.strata = options.strata.empty() ? std::span(encoded.strata) : options.strata;
    stratum_names = stratum_cells.empty() ? std::move(request.stratum_names)
                                          : names_of_strata(stratum_cells, options.strata);
    options.targets = options.targets.empty() ? targets.views() : options.targets;
    if (options.method.empty()) {
        options.method = options.targets.empty() ? "fair" : "holdout";
    }
    warn_of_unused_options(options, request.selection, warnings);
}

}  // namespace epitome
