/// HDF5 files of compound tables and root attributes, in the forms that h5py and pandas both read.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "io/files.hpp"

namespace epitome::hdf5 {

/// A row is the bytes of its fields with nothing between them: std::int64_t, double, or UTF-8
/// padded with zeros.
struct Field {
    enum class Type { integer, real, text };

    std::string name;
    Type type;
    std::size_t bytes = 8;
};

using Attribute = std::variant<std::int64_t, double, std::string>;

/// The file appears whole at `commit` or not at all. Failures throw EnvironmentError.
class RecordWriter {
public:
    using TableId = std::size_t;

    explicit RecordWriter(io::Path const& path);
    RecordWriter(RecordWriter const&) = delete;
    RecordWriter& operator=(RecordWriter const&) = delete;
    ~RecordWriter();

    void set_attribute(std::string const& name, Attribute const& value);

    /// A table in checksummed chunks, whose size `expected_rows` only helps to choose. With no
    /// fields it is a plain vector of std::int32_t.
    [[nodiscard]] TableId add_table(std::string const& name, std::span<Field const> fields,
                                    std::uint64_t expected_rows);

    /// Buffered.
    void append(TableId table, std::string_view rows);

    void commit();

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Failures throw InputError.
class RecordReader {
public:
    explicit RecordReader(io::Path const& path);
    RecordReader(RecordReader const&) = delete;
    RecordReader& operator=(RecordReader const&) = delete;
    ~RecordReader();

    [[nodiscard]] std::optional<Attribute> attribute(std::string const& name) const;
    [[nodiscard]] std::uint64_t row_count(std::string const& table) const;

    /// The named fields of `count` rows. With no fields it reads a plain vector as std::int32_t.
    [[nodiscard]] std::string read(std::string const& table, std::span<Field const> fields,
                                   std::uint64_t first, std::uint64_t count) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace epitome::hdf5
