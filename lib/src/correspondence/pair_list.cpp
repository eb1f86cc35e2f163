#include "epitome/jobs/pair_list.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/format.h>

#include "core/huge_pages.hpp"
#include "core/text_buffer.hpp"
#include "correspondence/name_collector.hpp"

namespace epitome {
namespace {

/// So many names go to a pool at a time. Their text stays in the processor's cache until then.
constexpr std::size_t names_pooled_at_once = 1024;

void append_numbers(std::span<std::string_view const> names, detail::NameCollector& pool,
                    std::vector<Element>& ends) {
    ends.resize(ends.size() + names.size());
    pool.add(names, std::span(ends).last(names.size()));
}

}  // namespace

inline void PairList::add_confidence(NamedPair const& pair, std::size_t index) {
    if (pair.confidence != 1 || !confidences_.empty()) {
        if (std::isnan(pair.confidence)) {
            throw InputError(fmt::format("the confidence of the pair ('{}', '{}') is not a number",
                                         pair.source, pair.target));
        }
        if (confidences_.empty()) {
            reserve_large(confidences_, ends_[0].capacity());
            confidences_.resize(index, 1);
        }
        confidences_.push_back(pair.confidence);
    }
}

void PairList::add(std::span<std::string_view const> sources,
                   std::span<std::string_view const> targets, std::span<double const> confidences) {
    constexpr std::size_t fewest_pooled = 64;
    auto const pair_at = [&](std::size_t i) {
        return NamedPair{sources[i], targets[i], confidences.empty() ? 1 : confidences[i]};
    };
    if (!pools_[0] || sources.size() < fewest_pooled) {
        for (std::size_t i = 0; i < sources.size(); ++i) {
            add(pair_at(i));
        }
        return;
    }
    pool_text();
    for (std::size_t i = 0; i < (confidences.empty() && confidences_.empty() ? 0 : sources.size());
         ++i) {
        add_confidence(pair_at(i), pooled_ + i);
    }
    append_numbers(sources, *pools_[0], ends_[0]);
    append_numbers(targets, *pools_[1], ends_[1]);
    pooled_ += sources.size();
}

void PairList::add(NamedPair const& pair) {
    add_confidence(pair, size());
    auto const start = text_ends_.empty() ? 0 : text_ends_.back();
    auto const middle = start + pair.source.size();
    auto const end = middle + pair.target.size();
    if (end > text_.size()) {
        text_.resize(2 * end);
    }
    detail::copy_text(pair.source, &text_[start]);
    detail::copy_text(pair.target, &text_[middle]);
    text_ends_.push_back(middle);
    text_ends_.push_back(end);
    if (pools_[0] && text_ends_.size() == 2 * names_pooled_at_once) {
        pool_text();
    }
}

void PairList::pool_text() {
    pool_text(0, *pools_[0]);
    pool_text(1, *pools_[1]);
    pooled_ = size();
    text_ends_.clear();
}

void PairList::reserve(std::size_t pairs) {
    for (std::size_t const side : {0, 1}) {
        reserve_large(ends_[side], pairs);
        if (pools_[side]) {
            pools_[side]->reserve(pairs);
        }
    }
}

NamedPair PairList::operator[](std::size_t i) const {
    auto const name = [&](std::size_t side) {
        return i < pooled_ ? pools_[side]->name_of(ends_[side][i])
                           : text_at(2 * (i - pooled_) + side);
    };
    return {name(0), name(1), confidences_.empty() ? 1 : confidences_[i]};
}

std::vector<Element> PairList::take_ends(std::size_t side, detail::NameCollector& names) {
    auto const pool = std::move(pools_[side]);
    if (pooled_ > 0 && pool.get() != &names) {
        std::vector<std::string_view> old;
        for (Element const end : std::exchange(ends_[side], {})) {
            old.push_back(pool->name_of(end));
        }
        append_numbers(old, names, ends_[side]);
    }
    reserve_large(ends_[side], size());
    pool_text(side, names);
    return std::move(ends_[side]);
}

std::string_view PairList::text_at(std::size_t index) const {
    auto const start = index == 0 ? 0 : text_ends_[index - 1];
    return {text_.data() + start, text_ends_[index] - start};
}

void PairList::pool_text(std::size_t side, detail::NameCollector& names) {
    std::vector<std::string_view> texts(text_ends_.size() / 2);
    for (std::size_t i = 0; i < texts.size(); ++i) {
        texts[i] = text_at(2 * i + side);
    }
    append_numbers(texts, names, ends_[side]);
}

std::size_t LineNumbers::operator[](std::size_t pair) const {
    auto const& [first, line] =
        *(std::ranges::upper_bound(jumps_, pair, {}, [](auto jump) { return jump.first; }) - 1);
    return line + (pair - first);
}

}  // namespace epitome
