/// Pairs of names, as one matcher or one person has proposed them.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "epitome/median/correspondence.hpp"

namespace epitome {

namespace detail {
class NameCollector;
/// For the sources and for the targets.
using NamePools = std::array<std::shared_ptr<NameCollector>, 2>;
}  // namespace detail

struct NamedPair {
    std::string_view source;
    std::string_view target;
    double confidence = 1;
};

class PairList {
public:
    PairList() = default;
    PairList(std::initializer_list<NamedPair> pairs) {
        for (auto const& pair : pairs) {
            add(pair);
        }
    }

    /// Throws InputError if the confidence is NaN.
    void add(NamedPair const& pair);
    /// The same for many, from columns of one length. No confidences mean 1 for each.
    void add(std::span<std::string_view const> sources, std::span<std::string_view const> targets,
             std::span<double const> confidences);
    void reserve(std::size_t pairs);

    [[nodiscard]] std::size_t size() const { return pooled_ + text_ends_.size() / 2; }
    /// The names are valid until the next `add`.
    [[nodiscard]] NamedPair operator[](std::size_t i) const;

    /// Lists that share pools hold each name once between them, and eight bytes a pair. Each may be
    /// filled by another thread. Call it before the first `add`; null pools change nothing.
    void share_names(detail::NamePools pools) { pools_ = std::move(pools); }
    [[nodiscard]] detail::NamePools const& pools() const { return pools_; }

    /// These take the list apart: the sources (side 0) or the targets as their numbers in `names`,
    /// and the confidences, of which there are none if all are 1.
    [[nodiscard]] std::vector<Element> take_ends(std::size_t side, detail::NameCollector& names);
    [[nodiscard]] std::vector<double> take_confidences() { return std::move(confidences_); }

private:
    [[nodiscard]] std::string_view text_at(std::size_t index) const;
    void add_confidence(NamedPair const& pair, std::size_t index);
    void pool_text();
    void pool_text(std::size_t side, detail::NameCollector& names);

    detail::NamePools pools_;
    std::size_t pooled_ = 0;  ///< So many pairs are in `ends_`, and the later ones in `text_`.
    std::array<std::vector<Element>, 2> ends_;
    std::string text_;                    ///< Sources and targets in turn, and then spare room.
    std::vector<std::size_t> text_ends_;  ///< Of each name in `text_`.
    std::vector<double> confidences_;     ///< Empty while all are 1.
};

/// The line of each pair of a list. Consecutive lines take no memory.
class LineNumbers {
public:
    /// For the next pairs, which stand on so many lines from `line` on.
    void append(std::size_t line, std::size_t pairs) {
        if (jumps_.empty() || jumps_.back().second + (size_ - jumps_.back().first) != line) {
            jumps_.emplace_back(size_, line);
        }
        size_ += pairs;
    }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] std::size_t operator[](std::size_t pair) const;

private:
    std::size_t size_ = 0;
    std::vector<std::pair<std::size_t, std::size_t>> jumps_;  ///< A pair and its line.
};

}  // namespace epitome
