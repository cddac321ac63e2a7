//! Python's standard library, and the names that packages go by.
//!
//! No table here says what a release broke. The next breakage would not be in such a table.

use crate::ecosystem::python::kind::INTERPRETER_NAMES;
use crate::explain::expert::Vocabulary;
use crate::model::Speaker;

pub const VOCABULARY: Vocabulary = Vocabulary {
    runtimes: &[("python", INTERPRETER_NAMES)],
    file_endings: "py pyx whl",
    launchers: "pytest pluggy py click typer coverage pytest-cov pytest-xdist execnet nose tox nox \
        pip pyproject-hooks build anyio exceptiongroup six decorator wrapt",
    plumbing: "certifi idna charset-normalizer chardet pip wheel packaging pluggy iniconfig py \
        pyparsing tomli toml zipp typing-extensions exceptiongroup six attrs tzdata pytz \
        platformdirs filelock distlib colorama greenlet cffi pycparser mdurl trove-classifiers \
        coverage black isort flake8 pycodestyle pyflakes mccabe \
        more-itertools ca-certificates markupsafe itsdangerous blinker markdown-it-py pygments \
        soupsieve sniffio h11 snowballstemmer imagesize urllib3 execnet \
        setuptools setuptools-scm importlib-metadata importlib-resources mypy-extensions pathspec \
        pre-commit identify nodeenv tox virtualenv twine",
    test_runners: "pytest",
    messengers: "",
    runners: ("pytest tox nox coverage pip uv", Speaker::Other),
    parts: &[
        ("sphinx", "docutils"),
        ("mkdocs", "markdown"),
        ("flake8", "pycodestyle pyflakes"),
        ("pylint", "astroid"),
        ("jupyter", "nbconvert"),
        ("manage.py", "django"),
        ("django-admin", "django"),
    ],
};

/// What turns a Python project into a wheel.
pub const BUILD_BACKENDS: &str =
    "setuptools hatchling flit-core poetry-core pdm-backend maturin scikit-build-core meson-python";
/// Programs that call a build backend, or read what it wrote.
pub const PACKAGERS: &str =
    "build twine pip uv setup.py hatch flit auditwheel check-wheel-contents";

/// What distributions are imported as, where their own name does not show it. Normalised.
pub const IMPORT_NAMES: &[(&str, &str)] = &[
    ("attrs", "attr"),
    ("beautifulsoup4", "bs4"),
    ("biopython", "bio"),
    ("cffi", "cffi-backend"),
    ("django", "django-admin"),
    ("djangorestframework", "rest-framework"),
    ("dnspython", "dns"),
    ("gitpython", "git"),
    ("google-api-python-client", "googleapiclient"),
    ("grpcio", "grpc"),
    ("jinja2", "jinja"),
    ("kafka-python", "kafka"),
    ("legacy-cgi", "cgi"),
    ("matplotlib", "mpl-toolkits pylab mpl plt"),
    ("mkdocs-material", "material"),
    ("mkdocs-material-extensions", "materialx"),
    ("myst-parser", "myst"),
    ("mysqlclient", "mysqldb"),
    ("networkx", "nx"),
    ("numpy", "np"),
    ("opencv-contrib-python", "cv2"),
    ("opencv-python", "cv2"),
    ("opencv-python-headless", "cv2"),
    ("pandas", "pd"),
    ("pillow", "pil"),
    ("polars", "pl"),
    ("protobuf", "google-protobuf"),
    ("pyarrow", "pa"),
    ("pycryptodome", "crypto"),
    ("pycryptodomex", "cryptodome"),
    ("pygithub", "github"),
    ("pymdown-extensions", "pymdownx"),
    ("pymongo", "bson gridfs"),
    ("pymupdf", "fitz"),
    ("pytorch", "torch"),
    ("pywavelets", "pywt"),
    ("rocm-docs-core", "rocm-docs"),
    ("scikit-build", "skbuild"),
    ("scikit-image", "skimage"),
    ("scikit-learn", "sklearn"),
    ("seaborn", "sns"),
    ("setuptools", "pkg-resources distutils distutils-hack"),
    ("sqlalchemy", "sa"),
    ("tensorflow", "tf"),
    ("websocket-client", "websocket"),
];

/// The main public classes of common libraries. Python's errors name a class without its module.
pub const CLASSES: &[(&str, &str)] = &[
    ("aiohttp", "ClientSession TCPConnector"),
    ("click", "CliRunner Context Command Group Option Parameter ParamType"),
    ("django", "QuerySet WSGIRequest HttpRequest HttpResponse"),
    ("docutils", "Node Element Text document Values"),
    ("flask", "Flask Blueprint FlaskClient"),
    ("httpx", "Client AsyncClient"),
    ("importlib-metadata", "EntryPoint EntryPoints PathDistribution"),
    ("jinja2", "Environment Template"),
    ("markdown", "Markdown Registry"),
    ("marshmallow", "Schema Field"),
    ("matplotlib", "Axes AxesSubplot Axes3D Figure Legend Colorbar ColormapRegistry"),
    ("networkx", "Graph DiGraph MultiGraph MultiDiGraph"),
    ("numpy", "ndarray dtype"),
    ("openpyxl", "Workbook Worksheet"),
    ("packaging", "Version Requirement SpecifierSet"),
    ("pandas", "DataFrame Series Index NDFrame DatetimeIndex Timestamp Styler"),
    ("pillow", "Image ImageDraw FreeTypeFont ImageFont"),
    ("polars", "DataFrame LazyFrame Expr"),
    ("pydantic", "BaseModel FieldInfo ModelField"),
    ("pymongo", "MongoClient Collection Cursor"),
    ("pytest", "Config FixtureDef FixtureRequest SubRequest Metafunc"),
    ("requests", "Session Response HTTPAdapter PreparedRequest"),
    (
        "scikit-learn",
        "OneHotEncoder StandardScaler CountVectorizer TfidfVectorizer ColumnTransformer",
    ),
    ("scipy", "csr_matrix csc_matrix coo_matrix csr_array"),
    ("shapely", "Point LineString Polygon MultiPolygon"),
    ("sphinx", "Sphinx BuildEnvironment"),
    ("sqlalchemy", "Engine Connection Session Query Row MetaData Table Select"),
    ("torch", "Tensor"),
    ("urllib3", "Retry PoolManager HTTPResponse HTTPConnection"),
    ("werkzeug", "Request EnvironBuilder"),
];

/// Those of the classes whose names any project may use for its own.
pub const EVERYDAY_CLASSES: &str = "Context Command Group Option Node Element Text Client Config \
    Environment Template Registry Schema Field Graph Version Requirement Index Image Collection \
    Cursor Session Response Request Point Engine Connection Query Row Table Select Values Path";

/// Packages whose names are everyday words, or stand in messages that are not about them.
pub const EVERYDAY_NAMES: &str = "arrow astor attrs babel black build cached click cmake comm \
    coverage cryptography decorator distro docker editables executing filelock future id image \
    installer jupyter keyring make markdown meson mock more ninja notebook packaging parse path \
    pip py pytest python redis referencing regex requests responses retry rich schema six sphinx \
    tables tabulate toml tox typing uv wheel";

/// The program that a package extends, if it is named after one that has plugins.
pub fn plugin_host(package: &str) -> Option<&'static str> {
    let mut hosts = "pytest sphinx mkdocs flask django flake8 pylint tox jupyter".split(' ');
    hosts.find(|host| package.starts_with(host) && package != *host)
}

/// The modules that left the standard library, by the minor version of Python 3 that lacks them.
pub const REMOVED_MODULES: &[(&str, &str)] = &[
    ("8", "macpath"),
    ("9", "dummy_threading"),
    ("10", "formatter parser symbol"),
    ("11", "binhex"),
    ("12", "asynchat asyncore distutils imp smtpd"),
    (
        "13",
        "aifc audioop cgi cgitb chunk crypt imghdr lib2to3 mailcap msilib nis nntplib \
         ossaudiodev pipes sndhdr spwd sunau telnetlib uu xdrlib",
    ),
];

/// The methods of `unittest.TestCase` that only some versions of Python 3 have.
pub const VERSIONED_ASSERTIONS: &str = "assert_ assertEquals assertNotEquals assertAlmostEquals \
    assertNotAlmostEquals assertRegexpMatches assertNotRegexpMatches assertRaisesRegexp \
    assertDictContainsSubset failIf failUnless failIfEqual failUnlessEqual failUnlessRaises \
    failIfAlmostEqual failUnlessAlmostEqual assertNoLogs enterContext assertHasAttr \
    assertNotHasAttr assertStartsWith assertNotStartsWith assertEndsWith assertNotEndsWith \
    assertIsSubclass assertNotIsSubclass";

pub const STANDARD_MODULES: &str = "abc argparse array ast asyncio base64 builtins bz2 calendar \
    cmath codecs collections concurrent configparser contextlib contextvars copy csv ctypes \
    dataclasses datetime decimal difflib dis doctest email enum fnmatch fractions functools gc \
    gettext glob graphlib gzip hashlib heapq hmac html http importlib inspect io ipaddress \
    itertools json locale logging lzma math mimetypes multiprocessing numbers operator optparse os \
    pathlib pickle pkgutil platform plistlib pprint pydoc queue random re runpy secrets select \
    shlex shutil signal site smtplib socket sqlite3 sre_compile sre_constants sre_parse ssl \
    statistics string struct subprocess sys sysconfig tarfile tempfile test textwrap threading \
    time timeit tkinter token tokenize tomllib traceback types typing unicodedata unittest urllib uuid \
    venv warnings weakref xml zipfile zipimport zlib zoneinfo";
