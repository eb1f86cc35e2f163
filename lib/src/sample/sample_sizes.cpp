#include "sample/sample_sizes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "core/names.hpp"
#include "core/text.hpp"

namespace epitome::detail {
namespace {

std::size_t size_from(std::string_view text, std::size_t available, std::string const& supply,
                      bool may_fall_short = false) {
    text = trimmed(text);
    bool const is_share = text.ends_with('%');
    auto const number = parse_number(trimmed(text.substr(0, text.size() - (is_share ? 1 : 0))));
    // 1.000 is a thousand in many countries.
    bool const is_in_doubt = !is_share && text.ends_with(".000");
    if (!number || !(*number > 0) || (!is_share && *number != std::floor(*number)) || is_in_doubt) {
        throw InputError(mention("rows") +
                         fmt::format(" takes a size above 0, such as 200, 5% or north=40,south=60, "
                                     "not {}",
                                     excerpt(text)));
    }
    auto const all = static_cast<double>(available);
    double const size = is_share ? std::max(1.0, std::round(*number * all / 100)) : *number;
    if (size > all && !may_fall_short) {
        throw InputError(fmt::format("cannot draw {} of {}", size, supply));
    }
    return static_cast<std::size_t>(std::min(size, all));
}

}  // namespace

std::vector<std::size_t> sample_sizes(std::string_view rows, std::span<std::size_t const> available,
                                      std::string_view things, StratumCoder const& strata) {
    if (!sets_sizes_by_stratum(rows)) {
        std::size_t const all = std::reduce(available.begin(), available.end());
        return {size_from(rows, all, fmt::format("{} {}", all, things))};
    }
    std::vector<std::string> names(available.size());
    for (std::size_t stratum = 0; stratum < names.size(); ++stratum) {
        names[stratum] = strata.name_of(stratum);
    }
    std::vector<std::string_view> asked(names.size());
    std::string_view for_others;
    // A name may hold commas, but a size does not.
    for (auto rest = rows; !trimmed(rest).empty();) {
        auto const item = rest.substr(0, rest.find(',', rest.find('=')));
        rest.remove_prefix(std::min(rest.size(), item.size() + 1));
        std::size_t const equals = item.rfind('=');
        if (equals == std::string_view::npos || equals + 1 == item.size()) {
            throw InputError("each size of " + mention("rows") + " is NAME=N, not " +
                             excerpt(item));
        }
        auto const name = trimmed(item.substr(0, equals));
        std::size_t const exact = std::ranges::find(names, name) - names.begin();
        auto& size = exact < names.size() ? asked[exact]
                     : name == "*"        ? for_others
                                          : asked[index_of_name("stratum", name, names)];
        if (!std::exchange(size, item.substr(equals + 1)).empty()) {
            throw InputError(mention("rows") + " has two sizes for " + excerpt(name));
        }
    }
    std::vector<std::size_t> sizes;
    for (std::size_t stratum = 0; stratum < names.size(); ++stratum) {
        auto const text = asked[stratum].empty() ? for_others : asked[stratum];
        if (text.empty()) {
            throw InputError(mention("rows") +
                             fmt::format(" has no size for the stratum {}, whose rows would have "
                                         "no chance. Name it, or add *=N for each other stratum",
                                         excerpt(names[stratum])));
        }
        sizes.push_back(size_from(
            text, available[stratum],
            fmt::format("the {} {} in {}", available[stratum], things, excerpt(names[stratum])),
            asked[stratum].empty()));
    }
    return sizes;
}

}  // namespace epitome::detail
