/// Dense row-major matrices: a view that algorithms take, and an owner that converts to it.
#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "epitome/core/error.hpp"

namespace epitome {

template <class T>
class MatrixView {
public:
    MatrixView() = default;
    MatrixView(T const* values, std::size_t rows, std::size_t columns)
        : values_(values), rows_(rows), columns_(columns) {}

    [[nodiscard]] std::size_t rows() const { return rows_; }
    [[nodiscard]] std::size_t columns() const { return columns_; }
    [[nodiscard]] std::span<T const> values() const { return {values_, rows_ * columns_}; }
    [[nodiscard]] std::span<T const> row(std::size_t i) const {
        return {values_ + i * columns_, columns_};
    }
    [[nodiscard]] T const& operator()(std::size_t i, std::size_t j) const {
        return values_[i * columns_ + j];
    }

private:
    T const* values_ = nullptr;
    std::size_t rows_ = 0;
    std::size_t columns_ = 0;
};

template <class T>
class Matrix {
public:
    Matrix() = default;
    Matrix(std::size_t rows, std::size_t columns, T fill = T{})
        : values_(rows * columns, fill), rows_(rows), columns_(columns) {}

    /// Takes over `values`, which lists the rows one after another.
    Matrix(std::vector<T> values, std::size_t rows, std::size_t columns)
        : values_(std::move(values)), rows_(rows), columns_(columns) {
        if (values_.size() != rows * columns) {
            throw InputError("a matrix needs as many values as rows times columns");
        }
    }

    [[nodiscard]] MatrixView<T> view() const { return {values_.data(), rows_, columns_}; }
    operator MatrixView<T>() const { return view(); }

    [[nodiscard]] std::size_t rows() const { return rows_; }
    [[nodiscard]] std::size_t columns() const { return columns_; }
    [[nodiscard]] std::span<T const> values() const { return values_; }
    [[nodiscard]] std::span<T> values() { return values_; }
    [[nodiscard]] std::span<T const> row(std::size_t i) const { return view().row(i); }
    [[nodiscard]] std::span<T> row(std::size_t i) {
        return {values_.data() + i * columns_, columns_};
    }
    [[nodiscard]] T const& operator()(std::size_t i, std::size_t j) const { return view()(i, j); }
    [[nodiscard]] T& operator()(std::size_t i, std::size_t j) { return values_[i * columns_ + j]; }

    bool operator==(Matrix const&) const = default;

private:
    std::vector<T> values_;
    std::size_t rows_ = 0;
    std::size_t columns_ = 0;
};

/// One point a row, in Euclidean space.
using Points = MatrixView<float>;

}  // namespace epitome
