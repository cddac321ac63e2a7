//! What common libraries call their packages, headers and symbols, where that is not their own name.

/// A library's stem, and the stems of its other packages. These are one thing.
pub const PACKAGES: &[(&str, &str)] = &[
    ("absl", "abseil"),
    ("blosc", "c-blosc"),
    ("boost", "boost-cpp"),
    ("bzip", "bz"),
    ("catch", "catch"),
    ("ceres", "ceres-solver"),
    ("ffmpeg", "avcodec avformat avutil avfilter avdevice swscale swresample"),
    ("fftw", "fftw"),
    ("glib", "gobject gio"),
    ("gtest", "googletest gmock"),
    ("gtk", "gtk+"),
    ("hdf", "hdf"),
    ("icu", "icu-uc icu-i18n icu-io"),
    ("jpeg", "jpeg-turbo"),
    ("lz", "lz4-c"),
    ("lzma", "xz"),
    ("netcdf", "netcdf-c"),
    ("nlohmann_json", "nlohmann-json"),
    ("opencv", "opencv"),
    ("openssl", "ssl crypto"),
    ("pcre", "pcre"),
    ("pkg-config", "pkgconfig"),
    ("protobuf", "protoc"),
    ("pybind", "pybind11-global"),
    ("qt", "qt-main qt6-main"),
    ("sdl", "sdl"),
    ("tbb", "onetbb"),
    ("zlib", "z zlib1g"),
    ("zeromq", "zmq"),
];

/// A library's stem, and the stems of its headers or their folders.
pub const HEADERS: &[(&str, &str)] = &[
    ("bzip", "bzlib"),
    ("eigen", "unsupported"),
    ("freetype", "ft2build"),
    ("gdal", "ogr cpl ogrsf"),
    ("grpc", "grpcpp"),
    ("hdf", "h5 h5cpp h5public h5version"),
    ("icu", "unicode"),
    ("jpeg", "jpeglib jmorecfg jconfig turbojpeg"),
    ("jsoncpp", "json"),
    ("lua", "lauxlib lualib luaconf"),
    ("mpich", "mpi"),
    ("ncurses", "curses term"),
    ("nlohmann_json", "nlohmann"),
    ("openblas", "cblas lapack lapacke"),
    ("openexr", "imath"),
    ("openmpi", "mpi"),
    ("png", "pngconf"),
    ("protobuf", "google"),
    ("suitesparse", "cholmod umfpack klu amd"),
    ("sundials", "cvode cvodes ida idas kinsol arkode nvector sunlinsol sunmatrix"),
    ("tbb", "oneapi"),
    ("tiff", "tiffio"),
    ("tk", "tcl tcldecls"),
    ("zlib", "zconf"),
];

/// A library's stem, and how its symbols, macros and namespaces begin.
pub const PREFIXES: &[(&str, &str)] = &[
    ("bzip", "BZ"),
    ("curl", "CURLOPT CURLINFO CURLE"),
    ("expat", "XML_"),
    ("ffmpeg", "av_ AV_ FF_ sws_ swr_ CODEC_ PIX_FMT AVCodec AVStream AVFrame AVFormat AVPacket"),
    ("freetype", "FT_"),
    ("gdal", "GDAL OGR CPL"),
    ("geos", "GEOS"),
    ("giflib", "DGif EGif Gif"),
    ("git", "git_ GIT_"),
    ("glib", "g_ G_"),
    ("gmp", "mpz_ mpq_ __gmp"),
    ("gtest", "testing"),
    ("harfbuzz", "hb_"),
    ("hdf", "H5"),
    ("icu", "u_ U_ ucnv_ ucol_ UnicodeString"),
    ("jasper", "jas_"),
    ("jsoncpp", "Json"),
    ("lua", "luaL_"),
    ("mpich", "MPI"),
    ("netcdf", "nc_ NC_ nf90_"),
    ("nlohmann_json", "nlohmann"),
    ("numpy", "npy_ NPY_ PyArray PyUFunc"),
    ("opencv", "cv CV_"),
    ("openexr", "Imf Imath Iex"),
    ("openmpi", "MPI"),
    (
        "openssl",
        "SSL SSLv2 SSLv3 TLSv1 EVP X509 RSA DSA DH_ EC_ ECDSA HMAC BN_ BIO ASN1 PEM ERR_ ENGINE_ \
         CRYPTO_ FIPS_ OCSP_",
    ),
    ("petsc", "Petsc"),
    ("proj", "pj_ PJ_ projPJ"),
    ("qt", "Q_ QT_ QString QList QWidget QRegExp QTextStream QVariant"),
    ("sundials", "SUN CVode CVODE IDA KIN N_V"),
    ("tiff", "TIFF"),
    ("tk", "Tcl_ TCL_ Tk_"),
    ("yaml-cpp", "YAML"),
    ("zeromq", "zmq_ ZMQ_"),
];

/// Functions and variables of POSIX and Linux that the C library supplies, besides ISO C's.
pub const C_LIBRARY: &str = "accept4 aligned_alloc arc4random arc4random_buf arc4random_uniform \
    backtrace clock_gettime clock_nanosleep close_range closefrom copy_file_range crypt dladdr \
    dlclose dlerror dlopen dlsym dup3 epoll_create1 epoll_pwait2 eventfd execveat explicit_bzero \
    fallocate fcntl64 fdatasync fmemopen forkpty fsconfig fsmount fsopen fstatat ftime futimens \
    getauxval getcpu getdents64 getentropy getifaddrs getline getrandom gettid inotify_init1 \
    major makedev mallinfo mallinfo2 malloc_trim memfd_create memmem mempcpy minor mkostemp \
    mlock2 mount_setattr move_mount open_tree openpty pidfd_open pipe2 posix_fadvise \
    posix_fallocate ppoll preadv preadv2 prlimit pwritev pwritev2 qsort_r reallocarray recvmmsg \
    renameat2 res_query sched_getaffinity sched_getcpu secure_getenv sem_clockwait sendfile \
    sendmmsg setns shm_open sigabbrev_np signalfd splice statx stime strchrnul strerrorname_np \
    strlcat strlcpy sync_file_range syncfs sys_errlist sys_nerr sys_siglist sysctl tgkill \
    timer_create timerfd_create timespec_get unshare ustat utimensat";
