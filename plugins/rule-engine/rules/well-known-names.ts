const list = (names: string) => names.trim().split(/\s+/);

/** Packages installed often enough to be worth imitating. Short names are left out: they are one edit from too much. */
export const POPULAR_PACKAGES = {
  pypi: list(`
    requests urllib3 setuptools python-dateutil cryptography beautifulsoup4 matplotlib scikit-learn tensorflow numpy
    pandas pillow selenium playwright django flask fastapi sqlalchemy pydantic pyyaml colorama boto3 openai
    anthropic langchain transformers openpyxl pytest jinja2 aiohttp python-dotenv opencv-python psycopg2 pymongo
    paramiko certifi virtualenv websockets huggingface-hub tiktoken streamlit reportlab pdfplumber markdown
    python-docx seaborn uvicorn yfinance pycryptodome dotenv bcrypt httpx scrapy celery redis gunicorn pyjwt
    networkx plotly tqdm xgboost lightgbm nltk spacy torchvision jupyter psutil pexpect simplejson jsonschema
    packaging tabulate termcolor pyperclip pyautogui pytesseract pymysql docutils jellyfish langgraph litellm
  `),
  npm: list(`
    express lodash axios react-dom typescript webpack eslint prettier dotenv commander mongoose puppeteer nodemon
    moment cross-env jsonwebtoken nodemailer tailwindcss electron discord.js ethers node-fetch socket.io cheerio
    chalk bcrypt underscore jquery bootstrap mocha rollup babel-cli rimraf inquirer minimist yargs request-promise
    webpack-cli nextjs prisma body-parser sequelize esbuild wrangler firebase vercel openai anthropic langchain
    playwright redis
  `),
};

/** Real packages that happen to lie one edit from one of those. */
export const HONEST_NEIGHBOURS = new Set(
  list(`
    request urllib psycopg psycopg3 boto jinja websocket pycryptodomex bcryptjs dotenvx tslint openapi openui pytests panda pandoc
    pandera numba cupy sympy scipy flash flake mongodb markdown2 markdownz expresso dotnet langchainjs transformer ether discord.py
    python-pptx socketio requests3 grequests pymongo3 chalice openal axon http httpie https scrap scapy redux ioredis redisvl
    plotly.js space spicy mochi prism args lodash4 dotenv2 fastai fastapi2 momento
  `),
);

/** Skills and tools whose names campaigns have imitated, and those of the agents themselves. */
export const POPULAR_SKILLS = list(`
  clawhub openclaw polymarket skill-creator frontend-design mcp-builder webapp-testing browser-use agent-browser claude-code
  metamask coinbase youtube-summarizer yahoo-finance google-workspace
`);

/** What people search a registry for, above all where money or an account is at stake. */
export const SOUGHT_WORDS = list(`
  clawhub openclaw polymarket coinbase binance metamask ethereum bitcoin solana phantom wallet trading youtube twitter telegram
  whatsapp linkedin discord github google anthropic browser
`);

const REGISTRY_DOMAINS = [
  String.raw`npmjs\.(?:org|com)|yarnpkg\.com|pypi\.org|pythonhosted\.org|pytorch\.org|nvidia\.com`,
  String.raw`pyg\.org|github\.com|jsr\.io|maven\.(?:org|apache\.org)|gradle\.org|rubygems\.org`,
  String.raw`nuget\.org|packagist\.org|rsproxy\.cn|ruby-china\.com|golang\.(?:org|com\.cn|google\.cn)`,
  String.raw`crates\.io|npmmirror\.com|taobao\.org|aliyun\.com|tencent\.com|huaweicloud\.com|douban\.com`,
  String.raw`edu\.cn|goproxy\.(?:cn|io)|anaconda\.org|piwheels\.org|paddlepaddle\.org\.cn`,
].join('|');
export const KNOWN_REGISTRIES = new RegExp(String.raw`(?:^|\.)(?:${REGISTRY_DOMAINS})$`);
