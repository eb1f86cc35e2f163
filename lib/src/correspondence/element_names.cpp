#include "epitome/jobs/element_names.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>

#include "core/huge_pages.hpp"
#include "core/key_sort.hpp"
#include "core/text_buffer.hpp"
#include "correspondence/name_order.hpp"

namespace epitome {
namespace {

template <class Number>
std::optional<Number> parse_all(std::string_view text) {
    Number value{};
    auto const* const end = text.data() + text.size();
    auto const parsed = std::from_chars(text.data(), end, value);
    return parsed.ec == std::errc{} && parsed.ptr == end ? std::optional(value) : std::nullopt;
}

std::optional<double> finite_number(std::string_view name) {
    auto const value = parse_all<double>(name);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

/// Empty unless all names are numbers.
std::vector<double> values_of_names(std::span<std::string_view const> names) {
    std::vector<double> values;
    for (auto const name : names) {
        auto const value = finite_number(name);
        if (!value) {
            return {};
        }
        values.push_back(*value);
    }
    return values;
}

/// Sorts `values`, equal ones by their spelling, and returns where each came from.
std::vector<Element> sort_by_value(std::span<std::string_view const> names,
                                   std::vector<double>& values) {
    using detail::Keyed;
    std::vector<Keyed> keyed(names.size());
    std::vector<Keyed> room(names.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
        keyed[i] = {detail::key_of_number(values[i]), i};
    }
    detail::sort_by_key(keyed, room);
    detail::for_each_run(keyed, [&](std::span<Keyed> run) {
        std::ranges::sort(run, {}, [&](Keyed each) { return names[each.value]; });
    });
    auto const unsorted = values;
    std::vector<Element> order(names.size());
    for (std::size_t i = 0; i < keyed.size(); ++i) {
        order[i] = static_cast<Element>(keyed[i].value);
        values[i] = unsorted[order[i]];
    }
    return order;
}

/// If the distinct names are consecutive whole numbers in any order: the least of them, and in
/// `elements` by how much each is more.
std::optional<std::int64_t> first_of_consecutive(std::span<std::string_view const> names,
                                                 std::span<Element> elements) {
    auto const origin = whole_number(names.front());
    Element least = 0;
    Element greatest = 0;
    for (std::size_t i = 0; i < names.size(); ++i) {
        auto const number = whole_number(names[i]);
        if (!origin || !number || std::abs(*number - *origin) >= std::ssize(names)) {
            return std::nullopt;
        }
        elements[i] = static_cast<Element>(*number - *origin);
        least = std::min(least, elements[i]);
        greatest = std::max(greatest, elements[i]);
    }
    if (std::int64_t{greatest} - least >= std::ssize(names)) {
        return std::nullopt;
    }
    std::ranges::for_each(elements, [&](Element& element) { element -= least; });
    return origin.value_or(0) + least;
}

}  // namespace

std::optional<std::int64_t> whole_number(std::string_view name) {
    constexpr std::size_t longest_without_overflow = 18;
    auto const digits = name.substr(name.starts_with('-') ? 1 : 0);
    if (digits.size() > longest_without_overflow || (digits.starts_with('0') && name != "0")) {
        return std::nullopt;
    }
    return parse_all<std::int64_t>(name);
}

ElementNames::ElementNames(std::vector<std::string> const& names) {
    std::vector<Element> elements;
    *this = ElementNames(std::vector<std::string_view>(names.begin(), names.end()), elements);
}

ElementNames::ElementNames(std::span<std::string_view const> names, std::vector<Element>& elements,
                           std::string_view stem)
    : size_(names.size()) {
    elements.resize(size_);
    if (names.empty()) {
        return;
    }
    if (auto const first = stem.empty() ? first_of_consecutive(names, elements) : std::nullopt) {
        first_ = *first;
        return;
    }
    values_ = values_of_names(names.first(stem.empty() ? size_ : 0));
    auto const shared = values_.empty() ? detail::stem_of(names) : "";
    stem_ = std::string(stem).append(shared);
    auto const order = values_.empty() ? detail::order_by_bytes(names, shared.size())
                                       : sort_by_value(names, values_);
    auto const bytes = std::transform_reduce(names.begin(), names.end(), std::size_t{0},
                                             std::plus(), std::ranges::size) -
                       size_ * shared.size();
    reserve_large(text_, bytes);
    text_.resize(bytes);
    reserve_large(starts_, size_ + 1);
    starts_.push_back(0);
    constexpr std::size_t ahead = 16;
    char* end = text_.data();
    for (std::size_t i = 0; i < size_; ++i) {
        if (i + 2 * ahead < size_) {
            __builtin_prefetch(&names[order[i + 2 * ahead]]);
            __builtin_prefetch(names[order[i + ahead]].data());
        }
        end = detail::copy_text(names[order[i]].substr(shared.size()), end);
        starts_.push_back(end - text_.data());
        elements[order[i]] = static_cast<Element>(i);
    }
}

ElementNames ElementNames::counted_from(std::int64_t first, std::size_t count) {
    ElementNames names;
    names.first_ = first;
    names.size_ = count;
    return names;
}

std::string ElementNames::operator[](Element element) const {
    return are_counted() ? std::to_string(first_ + element)
                         : std::string(stem_).append(ending(element));
}

Element ElementNames::find(std::string_view name) const {
    if (are_counted()) {
        auto const whole = whole_number(name);
        return whole ? find(*whole) : unmatched;
    }
    if (!name.starts_with(stem_)) {
        return unmatched;
    }
    name.remove_prefix(stem_.size());
    Element first = 0;
    auto last = static_cast<Element>(size_);
    if (are_numbers()) {
        auto const equal = std::ranges::equal_range(values_, finite_number(name).value_or(0));
        first = static_cast<Element>(equal.begin() - values_.begin());
        last = static_cast<Element>(equal.end() - values_.begin());
    }
    for (Element end = last; first < end;) {
        if (Element const middle = std::midpoint(first, end); ending(middle) < name) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first < last && ending(first) == name ? first : unmatched;
}

Element ElementNames::find(std::int64_t number) const {
    if (!are_counted()) {
        return find(std::to_string(number));
    }
    bool const is_there = number >= first_ && std::cmp_less(number - first_, size_);
    return is_there ? static_cast<Element>(number - first_) : unmatched;
}

std::vector<Element> ElementNames::found_in(ElementNames const& other) const {
    std::vector<Element> found(size_, unmatched);
    if (!are_numbers() && !other.are_numbers()) {  // Both are in the order of their bytes.
        bool const are_apart = !stem_.starts_with(other.stem_) && !other.stem_.starts_with(stem_);
        auto own = stem_;
        auto others = other.stem_;
        for (Element i = 0, j = 0;
             !are_apart && std::cmp_less(i, size_) && std::cmp_less(j, other.size_);) {
            int const order =
                own.replace(stem_.size(), own.npos, ending(i))
                    .compare(others.replace(other.stem_.size(), others.npos, other.ending(j)));
            found[i] = order == 0 ? j : unmatched;
            i += order <= 0 ? 1 : 0;
            j += order >= 0 ? 1 : 0;
        }
        return found;
    }
    for (Element i = 0; std::cmp_less(i, size_); ++i) {
        found[i] = are_counted() ? other.find(first_ + i) : other.find((*this)[i]);
    }
    return found;
}

double ElementNames::value(Element element) const {
    return are_counted() ? static_cast<double>(first_ + element) : values_[element];
}

std::optional<std::int64_t> ElementNames::number(Element element) const {
    return are_counted() ? first_ + element : whole_number((*this)[element]);
}

}  // namespace epitome
