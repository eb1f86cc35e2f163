/// Points packed for the vector kernels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <vector>

#include "epitome/core/matrix.hpp"

namespace epitome::detail {

/// A row's number. Half the width of std::size_t, since tables keep several such arrays.
using Row = std::uint32_t;

/// Kernels work on this many points at a time, a multiple of every vector width that they use.
inline constexpr std::size_t panel_width = 32;

[[nodiscard]] constexpr std::size_t padded(std::size_t count) {
    return (count + panel_width - 1) / panel_width * panel_width;
}

template <class T>
struct CacheLineAllocator {
    using value_type = T;
    static constexpr std::align_val_t alignment{64};

    CacheLineAllocator() = default;
    template <class U>
    explicit CacheLineAllocator(CacheLineAllocator<U> const& /*other*/) {}

    T* allocate(std::size_t count) {
        return static_cast<T*>(::operator new(count * sizeof(T), alignment));
    }
    void deallocate(T* values, std::size_t /*count*/) { ::operator delete(values, alignment); }
    bool operator==(CacheLineAllocator const&) const = default;
};

/// Kernels accept any memory, but run fastest on this.
template <class T>
using AlignedVector = std::vector<T, CacheLineAllocator<T>>;

/// A copy of some points, in panels of `panel_width` points stored column by column.
/// Points at the origin fill the last panel.
class PointBlock {
public:
    PointBlock() = default;
    explicit PointBlock(Points points) { assign(points); }

    /// Of the listed rows.
    PointBlock(Points points, std::span<Row const> rows);

    /// Keeps its memory from one call to the next.
    void assign(Points points);
    /// Replaces point i.
    void place(std::size_t i, std::span<float const> point);

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t padded_size() const { return padded(size_); }
    [[nodiscard]] std::size_t columns() const { return columns_; }

    /// The panel that starts at point `first`, a multiple of `panel_width`.
    [[nodiscard]] float const* panel(std::size_t first) const {
        return values_.data() + first * columns_;
    }

private:
    void clear(std::size_t size, std::size_t columns);

    AlignedVector<float> values_;
    std::size_t size_ = 0;
    std::size_t columns_ = 0;
};

/// A view of `count` rows from `first` on.
[[nodiscard]] inline Points slice(Points points, std::size_t first, std::size_t count) {
    return {points.values().data() + first * points.columns(), count, points.columns()};
}

/// A copy of the listed rows.
[[nodiscard]] Matrix<float> gather(Points points, std::span<Row const> rows);

/// The mean of one row or more, added up in double precision.
[[nodiscard]] std::vector<float> mean_point(Points points);

/// The columns' mean variance about this point, or a tiny number if they have none.
[[nodiscard]] float mean_variance(Points points, std::span<float const> mean);

}  // namespace epitome::detail
