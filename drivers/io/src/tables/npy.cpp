#include "io/npy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "epitome/core/error.hpp"

namespace epitome::io {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';
constexpr char foreign_order = native_order == '<' ? '>' : '<';

/// IEEE 754's 16-bit float, which C++20 lacks.
struct Half {
    std::uint16_t bits;

    explicit operator double() const {
        int const exponent = (bits >> 10) & 31;
        int const fraction = bits & 1023;
        double size =
            exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
        if (exponent == 31) {
            size = fraction == 0 ? std::numeric_limits<double>::infinity()
                                 : std::numeric_limits<double>::quiet_NaN();
        }
        return (bits >> 15) != 0 ? -size : size;
    }
};

template <class Item>
void convert(char const* bytes, std::span<double> values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
        Item item;
        std::memcpy(&item, bytes + i * sizeof item, sizeof item);
        values[i] = static_cast<double>(item);
    }
}

struct ItemType {
    char kind;
    std::size_t size;
    void (*convert)(char const*, std::span<double>);
};

template <class Item>
constexpr ItemType item_type(char kind) {
    return {kind, sizeof(Item), convert<Item>};
}

constexpr std::array item_types = {
    item_type<std::uint8_t>('b'),  item_type<std::int8_t>('i'),   item_type<std::int16_t>('i'),
    item_type<std::int32_t>('i'),  item_type<std::int64_t>('i'),  item_type<std::uint8_t>('u'),
    item_type<std::uint16_t>('u'), item_type<std::uint32_t>('u'), item_type<std::uint64_t>('u'),
    item_type<Half>('f'),          item_type<float>('f'),         item_type<double>('f'),
    item_type<long double>('f')};

/// What follows `key` in the header's dictionary, or nothing.
std::string_view after_key(std::string_view header, std::string_view key) {
    auto const colon = header.find(':', header.find(key));
    return colon == std::string_view::npos ? "" : trimmed(header.substr(colon + 1));
}

/// The sizes in a tuple such as "(3, 4)" at the start of `text`; none if it is not one.
std::vector<std::size_t> parse_shape(std::string_view text) {
    auto const close = text.find(')');
    if (!text.starts_with('(') || close == std::string_view::npos) {
        return {};
    }
    std::vector<std::size_t> shape;
    for (auto rest = text.substr(1, close - 1); !trimmed(rest).empty();) {
        auto const item = rest.substr(0, rest.find(','));
        auto const digits = trimmed(item);  // Python 2 wrote a long integer as 20L.
        auto const size = parse_integer(digits.substr(0, digits.find_last_not_of("Ll") + 1));
        if (!size || *size < 0) {
            return {};
        }
        shape.push_back(static_cast<std::size_t>(*size));
        rest.remove_prefix(std::min(rest.size(), item.size() + 1));
    }
    return shape;
}

}  // namespace

NpyReader::NpyReader(Path const& path) : path_(path) {
    std::error_code error;
    note_input(path);
    file_size_ = std::filesystem::file_size(path, error);
    if (!error) {
        file_.open(path, std::ios::binary);
    }
    if (!file_.is_open()) {
        refuse("cannot read it: " + (error ? error.message() : std::strerror(errno)));
    }
    parse_header(read_header());
    auto const items = (file_size_ - data_offset_) / item_size_;
    if (rows() == 0 || columns() == 0) {
        refuse("the array is empty");
    }
    if (rows() > items / columns()) {
        refuse(fmt::format("the file is cut short: it has {} of its {} x {} values", items, rows(),
                           columns()));
    }
}

std::string NpyReader::read_header() {
    std::array<char, 12> start{};
    if (file_size_ >= start.size()) {
        read_at(0, start);
    }
    if (std::string_view(start.data(), magic.size()) != magic) {
        refuse("not a .npy file; write it with numpy.save");
    }
    std::size_t const length_offset = magic.size() + 2;
    std::size_t const length_bytes = start[magic.size()] == 1 ? 2 : 4;
    std::size_t length = 0;
    for (std::size_t i = 0; i < length_bytes; ++i) {
        length |= std::size_t{static_cast<unsigned char>(start[length_offset + i])} << (8 * i);
    }
    data_offset_ = length_offset + length_bytes + length;
    if (data_offset_ > file_size_) {
        refuse("the file is cut short in its header");
    }
    std::string header(length, ' ');
    read_at(length_offset + length_bytes, header);
    return header;
}

void NpyReader::parse_header(std::string_view header) {
    auto const description = after_key(header, "descr");
    if (description.find_first_of("'\"") == 0) {
        dtype_ = description.substr(1, description.find(description.front(), 1) - 1);
    }
    auto const* const type = std::ranges::find_if(item_types, [&](ItemType const& candidate) {
        return !dtype_.empty() &&
               dtype_.substr(1) == fmt::format("{}{}", candidate.kind, candidate.size);
    });
    if (dtype_.find_first_of("USO") == 1) {
        refuse(
            "the array holds strings or objects, not real numbers. Save it as text, with "
            "numpy.savetxt(name, a, fmt='%s', delimiter=',')");
    }
    if (type == item_types.end()) {
        refuse(fmt::format("the array holds {}, not real numbers. Convert it with astype(float)",
                           dtype_.empty() ? "records" : "the type " + excerpt(dtype_)));
    }
    item_size_ = type->size;
    convert_ = type->convert;
    by_columns_ = after_key(header, "fortran_order").starts_with("True");
    shape_ = parse_shape(after_key(header, "shape"));
    if (shape_.empty() || shape_.size() > 2) {
        refuse(fmt::format("the array has {} dimensions, not 1 or 2. Use reshape(len(a), -1)",
                           shape_.size()));
    }
}

void NpyReader::read_rows(std::size_t first, std::span<double> values) {
    auto const bytes = row_bytes(first, values.size() / columns());
    if (dtype_.front() == foreign_order) {
        for (std::size_t at = 0; at < bytes.size(); at += item_size_) {
            std::ranges::reverse(std::span(buffer_).subspan(at, item_size_));
        }
    }
    convert_(bytes.data(), values);
}

std::string_view NpyReader::row_bytes(std::size_t first, std::size_t count) {
    buffer_.resize(count * columns() * item_size_);
    if (!by_columns_) {
        read_at(data_offset_ + first * columns() * item_size_, buffer_);
        return buffer_;
    }
    // Short columns are fetched many at a time, as reading through them beats seeking past them.
    constexpr std::size_t short_column_bytes = 8192;
    constexpr std::size_t short_columns_at_once = 128;
    auto const band = rows() * item_size_ <= short_column_bytes ? short_columns_at_once : 1;
    std::string stored;
    for (std::size_t left = 0; left < columns(); left += band) {
        auto const width = std::min(band, columns() - left);
        stored.resize(((width - 1) * rows() + count) * item_size_);
        read_at(data_offset_ + (left * rows() + first) * item_size_, stored);
        for (std::size_t j = 0; j < width; ++j) {
            for (std::size_t i = 0; i < count; ++i) {
                std::memcpy(&buffer_[(i * columns() + left + j) * item_size_],
                            &stored[(j * rows() + i) * item_size_], item_size_);
            }
        }
    }
    return buffer_;
}

void NpyReader::read_at(std::size_t offset, std::span<char> bytes) {
    file_.seekg(static_cast<std::streamoff>(offset));
    if (!file_.read(bytes.data(), static_cast<std::streamsize>(bytes.size()))) {
        refuse("cannot read it to its end");
    }
}

void NpyReader::refuse(std::string const& message) const {
    throw InputError({path_.string()}, message);
}

std::string npy_header(std::string_view dtype, std::span<std::size_t const> shape) {
    constexpr std::size_t alignment = 64;
    auto text = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({},), }}", dtype,
                            fmt::join(shape, ", "));
    auto header = std::string(magic) + '\1' + '\0';
    text.append(alignment - 1 - (header.size() + 2 + text.size()) % alignment, ' ');
    text += '\n';
    header += static_cast<char>(text.size() % 256);
    header += static_cast<char>(text.size() / 256);
    return header + text;
}

void write_npy(OutputFile& file, std::size_t count,
               std::function<std::int32_t(std::size_t)> const& value_at) {
    file.write(npy_header(fmt::format("{}i4", native_order), std::array{count}));
    std::array<std::int32_t, 1024> values{};
    for (std::size_t first = 0; first < count; first += values.size()) {
        std::size_t const size = std::min(values.size(), count - first);
        for (std::size_t i = 0; i < size; ++i) {
            values[i] = value_at(first + i);
        }
        file.write({reinterpret_cast<char const*>(values.data()), size * sizeof values[0]});
    }
}

}  // namespace epitome::io
