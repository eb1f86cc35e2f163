/// Turns a data set into bytes and back with Boost.Serialization.
#pragma once

#include <sstream>
#include <string>
#include <string_view>

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/iostreams/device/array.hpp>
#include <boost/iostreams/stream.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/utility.hpp>
#include <boost/serialization/vector.hpp>

namespace epitome::experiments {

/// Archives have no header, as it would make their checksums depend on Boost's version.
template <class... Parts>
[[nodiscard]] std::string to_bytes(Parts const&... parts) {
    std::ostringstream stream;
    boost::archive::binary_oarchive archive(stream, boost::archive::no_header);
    (archive << ... << parts);
    return std::move(stream).str();
}

/// Reads the parts that `to_bytes` wrote, or only the first few of them.
template <class... Parts>
void from_bytes(std::string_view bytes, Parts&... parts) {
    boost::iostreams::stream<boost::iostreams::array_source> stream(bytes.data(), bytes.size());
    boost::archive::binary_iarchive archive(stream, boost::archive::no_header);
    (archive >> ... >> parts);
}

}  // namespace epitome::experiments
