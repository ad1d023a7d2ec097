const names = (list: string): readonly string[] => list.trim().split(/\s+/);

/** Services that anyone can use, by what they offer. Each name covers its subdomains. */
export const SERVICES = {
  paste: names(`
    pastebin.com pastebin.pl paste.ee paste.rs paste.gg paste.c-net.org paste.debian.net paste.ubuntu.com
    paste.mozilla.org paste.sh pastes.io pastes.dev pastecode.io pastefy.app pastie.org pastetext.net dpaste.com
    dpaste.org hastebin.com ghostbin.com ghostbin.co rentry.co rentry.org glot.io controlc.com justpaste.it
    privatebin.net 0bin.net termbin.com ix.io sprunge.us clbin.com bpa.st textbin.net nopaste.net codepad.org
    telegra.ph cl1p.net snippet.host katb.in sourceb.in`),
  'file-drop': names(`
    transfer.sh temp.sh 0x0.st x0.at envs.sh file.io gofile.io anonfiles.com bayfiles.com catbox.moe uguu.se
    tmpfiles.org tempfile.org filebin.net bashupload.com oshi.at pixeldrain.com krakenfiles.com ufile.io
    sendspace.com mediafire.com mega.nz mega.io workupload.com easyupload.io filetransfer.io dropmefiles.com
    fex.net send.vis.ee wormhole.app keep.sh qu.ax pomf.lain.la file.kiwi limewire.com we.tl`),
  tunnel: names(`
    ngrok.io ngrok.app ngrok.dev ngrok-free.app ngrok-free.dev trycloudflare.com loca.lt localtunnel.me
    serveo.net serveousercontent.com localhost.run lhr.life lhr.rocks bore.pub pinggy.link pinggy.online
    pagekite.me tunnelto.dev tunnelmole.net telebit.io devtunnels.ms zrok.io loclx.io loophole.site
    portmap.io portmap.host ply.gg cpolar.cn cpolar.io cpolar.top natappfree.cc localto.net`),
  capture: names(`
    webhook.site emailhook.site dnshook.site webhook.cool webhook-test.com webhookinbox.com requestbin.com
    requestbin.net requestb.in requestcatcher.com requestinspector.com requestrepo.com rbaskets.in m.pipedream.net
    x.pipedream.net hookbin.com hookb.in beeceptor.com mockbin.org mockbin.io postb.in ptsv2.com ptsv3.com smee.io
    interact.sh interactsh.com oast.pro oast.live oast.site oast.online oast.fun oast.me oastify.com
    burpcollaborator.net canarytokens.com canarytokens.org dnslog.cn dnslog.link ceye.io xss.ht bxss.me
    iplogger.org iplogger.com grabify.link`),
  shortener: names(`
    bit.ly bitly.com j.mp tinyurl.com t.co goo.gl is.gd v.gd ow.ly buff.ly rebrand.ly cutt.ly shorturl.at rb.gy
    t.ly tiny.cc s.id bl.ink short.gy soo.gd clck.ru u.to adf.ly shorte.st ouo.io da.gd git.io lnkd.in t.cn
    surl.li urlz.fr`),
  'dynamic-dns': names(`
    duckdns.org no-ip.org no-ip.biz no-ip.info ddns.net hopto.org zapto.org sytes.net myftp.org myftp.biz
    servehttp.com serveftp.com servebeer.com redirectme.net bounceme.net dyndns.org dynu.net ddnsfree.com
    freeddns.org dynv6.net dedyn.io mooo.com chickenkiller.com crabdance.com ignorelist.com strangled.net
    ydns.eu kozow.com 3322.org nip.io sslip.io xip.io`),
  'free-hosting': names(`
    vercel.app now.sh netlify.app workers.dev pages.dev r2.dev github.io gitlab.io codeberg.page bitbucket.io
    herokuapp.com onrender.com fly.dev railway.app koyeb.app deno.dev val.run glitch.me repl.co replit.app
    replit.dev surge.sh web.app firebaseapp.com appspot.com run.app cloudfunctions.net azurewebsites.net
    azurestaticapps.net amplifyapp.com pythonanywhere.com streamlit.app hf.space modal.run lovable.app
    000webhostapp.com neocities.org blogspot.com wordpress.com weebly.com wixsite.com webflow.io notion.site
    gitbook.io readthedocs.io tiiny.site`),
  'code-host': names(`
    github.com githubusercontent.com gitlab.com bitbucket.org codeberg.org gitee.com sr.ht sourceforge.net
    githack.com`),
} as const;

/** The paths at which a chat service takes a message from whoever holds the address. */
export const CHAT_HOOKS: Readonly<Record<string, RegExp>> = {
  'discord.com': /^\/api\/(?:v\d+\/)?webhooks\b/,
  'discordapp.com': /^\/api\/(?:v\d+\/)?webhooks\b/,
  'hooks.slack.com': /^\//,
  'api.telegram.org': /^\/(?:file\/)?bot/,
  'webhook.office.com': /^\//,
  'outlook.office.com': /^\/webhook\b/,
  'chat.googleapis.com': /^\/v1\/spaces\b/,
  'open.feishu.cn': /^\/open-apis\/bot\/v2\/hook\b/,
  'open.larksuite.com': /^\/open-apis\/bot\/v2\/hook\b/,
  'oapi.dingtalk.com': /^\/robot\/send\b/,
  'qyapi.weixin.qq.com': /^\/cgi-bin\/webhook\b/,
};

/** Ordinary sites where strangers publish side by side, so one bad page says nothing of the host. */
export const PUBLISHING_SITES = names(`
  clawhub.ai clawhub.com skills.sh npmjs.com pypi.org crates.io rubygems.org hub.docker.com huggingface.co
  unpkg.com jsdelivr.net google.com storage.googleapis.com firebasestorage.googleapis.com googleusercontent.com
  dropbox.com dropboxusercontent.com onedrive.live.com 1drv.ms box.com s3.amazonaws.com archive.org ipfs.io
  cdn.discordapp.com discord.gg t.me slack.com notion.so medium.com reddit.com x.com twitter.com youtube.com
  imgur.com`);
