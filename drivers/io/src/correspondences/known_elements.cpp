#include "correspondences/known_elements.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <unordered_set>

#include "core/text.hpp"
#include "epitome/jobs/element_names.hpp"

namespace epitome::io {

KnownElements KnownElements::sources_of(std::span<NamedInput const> inputs) {
    KnownElements known;
    std::size_t counted = 0;
    bool counts_from_zero = false;
    for (auto const& input : inputs) {
        if (auto const* const pairs = std::get_if<PairList>(&input.content)) {
            for (std::size_t i = 0; i < pairs->size(); ++i) {
                known.add((*pairs)[i].source);
            }
            continue;
        }
        auto const& rows = std::get<ImageRows>(input.content);
        for (auto const& name : rows.columns) {
            known.add(name);
        }
        if (rows.columns.empty()) {
            counted = std::max(counted, rows.images.columns());
            counts_from_zero = counts_from_zero || rows.base == 0 ||
                               std::ranges::count(rows.images.values(), 0) > 0;
        }
    }
    for (std::size_t i = 0; i < counted; ++i) {
        known.add(std::to_string(counts_from_zero ? i : i + 1));
    }
    return known;
}

KnownElements KnownElements::targets_of(std::span<NamedInput const> inputs) {
    KnownElements known;
    std::unordered_set<Element> seen;
    for (auto const& input : inputs) {
        if (auto const* const pairs = std::get_if<PairList>(&input.content)) {
            for (std::size_t i = 0; i < pairs->size(); ++i) {
                known.add((*pairs)[i].target);
            }
            continue;
        }
        for (Element const image : std::get<ImageRows>(input.content).images.values()) {
            if (image >= 0 && seen.insert(image).second) {
                known.add(std::to_string(image));
            }
        }
    }
    return known;
}

std::optional<std::size_t> KnownElements::index_of(std::string_view name) const {
    auto const found = indices_.find(name);
    return found == indices_.end() ? std::nullopt : std::optional(found->second);
}

std::string KnownElements::spelling_of(std::string_view cell) const {
    constexpr double largest_exact = 0x1p53;
    if (are_whole_numbers() && cell.find('.') != std::string_view::npos) {
        auto const value = parse_number(cell);
        if (value && *value == std::floor(*value) && std::abs(*value) < largest_exact) {
            return std::to_string(static_cast<std::int64_t>(*value));
        }
    }
    return std::string(cell);
}

void KnownElements::add(std::string_view name) {
    if (!name.empty() && !index_of(name)) {
        indices_.emplace(name, indices_.size());
        are_whole_numbers_ = are_whole_numbers_ && whole_number(name);
    }
}

}  // namespace epitome::io
